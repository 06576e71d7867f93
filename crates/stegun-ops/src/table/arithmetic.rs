#[doc(hidden)]
#[macro_export]
macro_rules! arithmetic_ops {
    ($then:ident) => {
        $then! { arithmetic:
        }
    };
}
