//! Reads the forms that an entry may take, so that the macros which expand the table see only two.

/// Invokes `$then` once for each op of a section, in one of these forms:
///
/// ```text
/// (family Visibility { defaults }) docs name(params) { source: code, [slopes], { [complex routine] fields } }
/// (family Visibility { defaults }) docs name(params) -> (parts) { [joint formula], { [] fields } }
/// ```
///
/// `source` is the first word of the entry, or `part`, whose code names the op that it is a result of. A routine
/// is given as its formula, its `ROUTINE`, and which of its results the op is.
#[doc(hidden)]
#[macro_export]
macro_rules! section {
    ($then:ident, $family:ident, $visibility:ident $defaults:tt:
        $($(#[doc = $doc:literal])+ $name:ident $params:tt $body:tt)*
    ) => {
        $($crate::section! { @$then ($family $visibility $defaults) [$(#[doc = $doc])+] $name $params $body })*
    };

    (@$then:ident $section:tt [$($doc:tt)*] $name:ident $params:tt {
        parts: [$($part:ident),+ $(,)?], joint: $code:expr, $($fields:tt)*
    }) => {
        $then! { $section $($doc)* $name $params -> ($($part),+) { [$code], { [] $($fields)* } } }
    };
    (@$then:ident $section:tt [$($doc:tt)*] $name:ident $params:tt {
        parts: [$($part:ident),+ $(,)?], $($fields:tt)*
    }) => {
        $then! { $section $($doc)* $name $params -> ($($part),+) { [], { [] $($fields)* } } }
    };
    (@$then:ident ($family:ident $visibility:ident $defaults:tt) [$($doc:tt)*] $name:ident $params:tt {
        formula: $code:expr,
        results: { $($(#[doc = $part_doc:literal])+ $part:ident { slopes: $slopes:tt, $($part_fields:tt)* })+ },
        $($fields:tt)*
    }) => {
        $then! { ($family $visibility $defaults) $($doc)* $name $params -> ($($part),+) { [$code], { [] $($fields)* } } }
        $($then! { ($family $visibility { visibility: $visibility.of_parts() }) $(#[doc = $part_doc])+ $part $params { part: $name, $slopes, { [] $($part_fields)* } } })+
    };
    (@$then:ident $section:tt $doc:tt $name:ident $params:tt { composed: $code:expr, $($fields:tt)* }) => {
        $crate::section! { =$then $section $doc $name $params composed ($code) [] $($fields)* }
    };
    (@$then:ident $section:tt $doc:tt $name:ident $params:tt { formula: $code:expr, slopes: $slopes:tt, $($fields:tt)* }) => {
        $crate::section! { =$then $section $doc $name $params formula ($code) $slopes $($fields)* }
    };
    (@$then:ident $section:tt $doc:tt $name:ident $params:tt { loops: $code:expr, slopes: $slopes:tt, $($fields:tt)* }) => {
        $crate::section! { =$then $section $doc $name $params loops ($code) $slopes $($fields)* }
    };
    (@$then:ident $section:tt $doc:tt $name:ident $params:tt {
        complex: $($path:ident)::+ $([$result:literal])?, slopes: $slopes:tt, $($fields:tt)*
    }) => {
        $crate::section! {
            =$then $section $doc $name $params complex (()) $slopes
            complex: $($path)::+ $([$result])?, signature: Complex, $($fields)*
        }
    };
    (@$then:ident $section:tt $doc:tt $name:ident $params:tt {
        $source:ident: $($path:ident)::+ $([$result:literal])?, slopes: $slopes:tt, $($fields:tt)*
    }) => {
        $crate::section! {
            =$then $section $doc $name $params
            $source (($($path)::+::Formula, $($path)::+::ROUTINE, 0 $(+ $result)?)) $slopes $($fields)*
        }
    };
    (@$then:ident $section:tt $doc:tt $name:ident $($rest:tt)*) => {
        compile_error!(concat!(stringify!($name), ": an entry starts with how it is computed, and then its slopes"));
    };

    (=$then:ident $section:tt [$($doc:tt)*] $name:ident $params:tt $source:ident ($code:expr) $slopes:tt
        complex: $($path:ident)::+ $([$result:literal])?, $($fields:tt)*
    ) => {
        $then! { $section $($doc)* $name $params {
            $source: $code, $slopes, { [($($path)::+::Formula, $($path)::+::ROUTINE, 0 $(+ $result)?)] $($fields)* }
        } }
    };
    (=$then:ident $section:tt [$($doc:tt)*] $name:ident $params:tt $source:ident ($code:expr) $slopes:tt $($fields:tt)*) => {
        $then! { $section $($doc)* $name $params { $source: $code, $slopes, { [] $($fields)* } } }
    };
}
