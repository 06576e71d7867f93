//! Each special function on plain numbers: `stegun_erf_f64` and `stegun_erf_f32`.

use stegun_ops::ops;

macro_rules! number {
    ($float:ident) => {
        $float
    };
    ($float:ident Order) => {
        f64
    };
}

/// Invokes `$then` for an op that has these entry points, with its name, its parameters and any parts.
macro_rules! if_on_numbers {
    ($then:ident ($family:ident Internal $defaults:tt) $($entry:tt)*) => {};
    ($then:ident $section:tt $(#[doc = $doc:literal])* $name:ident $params:tt { complex: $($rest:tt)* }) => {};
    ($then:ident $section:tt $(#[doc = $doc:literal])* $name:ident $params:tt $(-> $parts:tt)? { $($body:tt)* }) => {
        $then!(f64 $name $params $($parts)?);
        $then!(f32 $name $params $($parts)?);
    };
}
#[cfg(feature = "std")]
pub(crate) use if_on_numbers;

macro_rules! entry_point {
    ($float:ident $name:ident($($param:ident $(: $kind:ident)?),+)) => {
        const _: () = {
            #[unsafe(export_name = concat!("stegun_", stringify!($name), "_", stringify!($float)))]
            extern "C" fn entry($($param: number!($float $($kind)?)),+) -> $float {
                ops::$name::scalar($($param.into()),+)[0]
            }
        };
    };
    ($float:ident $name:ident($($param:ident $(: $kind:ident)?),+) ($($part:ident),+)) => {
        const _: () = {
            #[unsafe(export_name = concat!("stegun_", stringify!($name), "_", stringify!($float)))]
            unsafe extern "C" fn entry($($param: number!($float $($kind)?),)+ $($part: *mut $float),+) {
                for (place, result) in [$($part),+].into_iter().zip(ops::$name::scalar($($param.into()),+)) {
                    // SAFETY: the header's contract.
                    if let Some(place) = unsafe { place.as_mut() } {
                        *place = result;
                    }
                }
            }
        };
    };
}

macro_rules! entry_points {
    ($($entry:tt)*) => {
        if_on_numbers!(entry_point $($entry)*);
    };
}
stegun_ops::formula_families!(entry_points);
