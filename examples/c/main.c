/* Calls stegun from C. docs/c-and-edge.md says how to build it. */
#include <assert.h>
#include <math.h>
#include <stdio.h>

#include "stegun.h"

int main(void) {
    /* One number at a time. */
    printf("stegun %s: erfc(3) is %.17g\n", stegun_version(), stegun_erfc_f64(3));
    assert(fabs(stegun_erfc_f64(3) - 2.209049699858544e-5) < 1e-20);

    StegunError error;

    /* Integers in, floats out, into a buffer that takes the result's shape. */
    const int16_t counts[6] = {-2, -1, 0, 1, 2, 30};
    const StegunInput x = STEGUN_INPUT(counts, 2, 3);
    float buffer[100];
    StegunOutput out = STEGUN_BOUNDED_OUTPUT(buffer, 100);
    if (stegun_expit(&x, &out, &error) != STEGUN_OK) return puts(error.message), 1;
    printf("expit: %zu x %zu, starting %g %g %g\n", out.shape[0], out.shape[1], buffer[0], buffer[1], buffer[2]);
    assert(out.rank == 2 && out.shape[0] == 2 && out.shape[1] == 3 && buffer[2] == 0.5f && buffer[5] == 1.0f);

    /* In place, with an optional argument. */
    const StegunInput p = stegun_input(out.dtype, buffer, out.rank, (size_t[]){2, 3});
    if (stegun_logit(&p, &(double){0.1}, &out, &error) != STEGUN_OK) return puts(error.message), 1;
    printf("logit: %g ... %g\n", buffer[0], buffer[5]);
    assert(fabsf(buffer[0] + 2.0f) < 1e-6f && fabsf(buffer[5] - 2.1972246f) < 1e-6f);

    /* A strided column, a scalar bound and an absent one, into a static output. */
    StegunInput column = STEGUN_INPUT(&counts[2], 2);
    column.strides = (ptrdiff_t[]){3};
    int16_t pair[2];
    StegunOutput fixed = STEGUN_OUTPUT(pair, 2);
    if (stegun_clamp(&column, NULL, STEGUN_INT(7), &fixed, &error) != STEGUN_OK) return puts(error.message), 1;
    assert(pair[0] == 0 && pair[1] == 7);

    /* A refusal says why, and leaves the output as it was. */
    const StegunStatus status = stegun_clamp(&column, STEGUN_INT(40000), NULL, &fixed, &error);
    printf("status %d: %s\n", status, error.message);
    assert(status == STEGUN_BAD_VALUE && pair[0] == 0 && pair[1] == 7);
    return 0;
}
