/* The version macros, the constructors, and each form of a function on plain numbers. */
#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "stegun.h"

#define HAS_DTYPE(type, dtype) _Static_assert(STEGUN_DTYPE_OF((const type *)0) == STEGUN_##dtype, #type)
HAS_DTYPE(_Bool, BOOL);
HAS_DTYPE(int8_t, INT8);
HAS_DTYPE(int16_t, INT16);
HAS_DTYPE(int32_t, INT32);
HAS_DTYPE(int64_t, INT64);
HAS_DTYPE(uint8_t, UINT8);
HAS_DTYPE(uint16_t, UINT16);
HAS_DTYPE(uint32_t, UINT32);
HAS_DTYPE(uint64_t, UINT64);
HAS_DTYPE(float, FLOAT32);
HAS_DTYPE(double, FLOAT64);
HAS_DTYPE(float _Complex, COMPLEX64);
HAS_DTYPE(double _Complex, COMPLEX128);

/* A formula, a routine, an order on either side, and several results. */
#define COMPARE(type, width)                                                                   \
    do {                                                                                       \
        type x = 1.75, y[2], sine, cosine;                                                     \
        const StegunInput in = STEGUN_INPUT(&x, 1);                                            \
        StegunOutput out = STEGUN_OUTPUT(y, 1), second = STEGUN_BOUNDED_OUTPUT(y + 1, 1);      \
        assert(!stegun_erfc(&in, &out, NULL) && y[0] == stegun_erfc_##width(x));               \
        assert(!stegun_kv(STEGUN_FLOAT(2.25), &in, &out, NULL));                               \
        assert(y[0] == stegun_kv_##width(2.25, x) && isnan(stegun_kv_##width(2.25, -x)));      \
        assert(!stegun_polygamma(STEGUN_INT(3), &in, &out, NULL));                             \
        assert(y[0] == stegun_polygamma_##width(3, x));                                        \
        assert(!stegun_legendre_polynomial_p(&in, STEGUN_INT(5), &out, NULL));                 \
        assert(y[0] == stegun_legendre_polynomial_p_##width(x, 5));                            \
        stegun_sici_##width(x, &sine, NULL), stegun_sici_##width(x, NULL, &cosine);            \
        assert(!stegun_sici(&in, &out, &second, NULL) && y[0] == sine && y[1] == cosine);      \
    } while (0)

int main(void) {
    char version[32];
    sprintf(version, "%d.%d.%d", STEGUN_VERSION_MAJOR, STEGUN_VERSION_MINOR, STEGUN_VERSION_PATCH);
    assert(!strcmp(version, STEGUN_VERSION) && !strcmp(version, stegun_version()));

    COMPARE(float, f32);
    COMPARE(double, f64);

    double y;
    StegunOutput deep = STEGUN_OUTPUT(&y, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    assert(stegun_erf(STEGUN_FLOAT(1), &deep, NULL) == STEGUN_BAD_SHAPE);
    StegunOutput point = stegun_output(STEGUN_FLOAT64, &y, 0, NULL);
    assert(stegun_exp2(STEGUN_FLOAT(3), &point, NULL) == STEGUN_OK && y == 8);
    return 0;
}
