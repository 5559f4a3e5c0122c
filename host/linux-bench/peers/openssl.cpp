// OpenSSL's ML-KEM, through EVP.
#include <array>
#include <memory>

#include <openssl/evp.h>

#include "peer.h"

namespace
{

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Context = std::unique_ptr<EVP_PKEY_CTX, decltype(&EVP_PKEY_CTX_free)>;

Context context_of(const Key &key)
{
    return {key ? EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr) : nullptr,
            EVP_PKEY_CTX_free};
}

template <size_t rank> struct MlKem {
    static constexpr const char *name =
        std::array{"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"}[rank - 2];
    static constexpr size_t pk_bytes = 384 * rank + 32;
    static constexpr size_t sk_bytes = 768 * rank + 96;
    static constexpr size_t ct_bytes = std::array{768, 1088, 1568}[rank - 2];

    static bool keygen(uint8_t *pk, uint8_t *sk, const uint8_t * /* seed */)
    {
        const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, name), EVP_PKEY_free);
        size_t pk_len = pk_bytes;
        size_t sk_len = sk_bytes;
        return key && EVP_PKEY_get_raw_public_key(key.get(), pk, &pk_len) == 1 &&
               EVP_PKEY_get_raw_private_key(key.get(), sk, &sk_len) == 1;
    }

    static bool encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t * /* seed */)
    {
        const Context context = context_of(
            {EVP_PKEY_new_raw_public_key_ex(nullptr, name, nullptr, pk, pk_bytes), EVP_PKEY_free});
        size_t ct_len = ct_bytes;
        size_t ss_len = 32;
        return context && EVP_PKEY_encapsulate_init(context.get(), nullptr) == 1 &&
               EVP_PKEY_encapsulate(context.get(), ct, &ct_len, ss, &ss_len) == 1;
    }

    static void *open(const uint8_t *sk, const uint8_t * /* seed */)
    {
        Context context = context_of(
            {EVP_PKEY_new_raw_private_key_ex(nullptr, name, nullptr, sk, sk_bytes), EVP_PKEY_free});
        const bool ready = context && EVP_PKEY_decapsulate_init(context.get(), nullptr) == 1;
        return ready ? context.release() : nullptr;
    }

    static void close(void *key)
    {
        EVP_PKEY_CTX_free(static_cast<EVP_PKEY_CTX *>(key));
    }

    static bool decaps(uint8_t *ss, const uint8_t *ct, void *key)
    {
        size_t ss_len = 32;
        return EVP_PKEY_decapsulate(static_cast<EVP_PKEY_CTX *>(key), ss, &ss_len, ct, ct_bytes) ==
               1;
    }

    static constexpr peer describe(const char *scheme) noexcept
    {
        return {"openssl",
                scheme,
                {"uses its own random generator and the heap; exports both keys",
                 "uses its own random generator and the heap; imports the key",
                 "on a loaded, expanded key object"},
                true,
                keygen,
                encaps,
                open,
                close,
                decaps};
    }
};

constexpr std::array peers = {MlKem<2>::describe("ml-kem-512"), MlKem<3>::describe("ml-kem-768"),
                              MlKem<4>::describe("ml-kem-1024")};

} // namespace

const peer *peer_openssl_at(size_t index)
{
    return index < peers.size() ? &peers[index] : nullptr;
}
