/* A Cortex-M4F with 64 KB of flash: an image that needs more fails to link. */
MEMORY {
    FLASH (rx) : ORIGIN = 0, LENGTH = 64000
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}
ENTRY(reset)
SECTIONS {
    .vectors : { LONG(ORIGIN(RAM) + LENGTH(RAM)) LONG(reset | 1) } > FLASH
    .text : { *(.text .text.*) *(.rodata .rodata.*) } > FLASH
    .data : { *(.data .data.* .bss .bss.*) } > RAM
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
ASSERT(SIZEOF(.data) == 0, "reset does not initialise static data")
