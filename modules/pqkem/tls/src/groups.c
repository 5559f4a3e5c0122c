#include "pqkem_tls_groups.h"
#include "src/curve.h"

#define CURVE_NONE NULL
#define CURVE_X25519 (&pqkem_tls_x25519)
#define CURVE_SECP256R1 (&pqkem_tls_secp256r1)
#define CURVE_SECP384R1 (&pqkem_tls_secp384r1)
#define GROUP(name, id, set, SET, CURVE) {name, id, &pqkem_##set, CURVE_##CURVE},

static const struct pqkem_tls_group groups[] = {PQKEM_TLS_EACH_GROUP(GROUP)};

const struct pqkem_tls_group *pqkem_tls_group_at(size_t index)
{
    return index < sizeof groups / sizeof groups[0] ? &groups[index] : NULL;
}

const struct pqkem_tls_group *pqkem_tls_group_by_id(uint16_t id)
{
    const struct pqkem_tls_group *group;
    size_t index = 0;

    do {
        group = pqkem_tls_group_at(index++);
    } while (group && group->id != id);
    return group;
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool same_name(const char *a, const char *b)
{
    while (*a && lower(*a) == lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

const struct pqkem_tls_group *pqkem_tls_group_by_name(const char *name)
{
    const struct pqkem_tls_group *group;
    size_t index = 0;

    do {
        group = pqkem_tls_group_at(index++);
    } while (group && !same_name(group->name, name));
    return group;
}
