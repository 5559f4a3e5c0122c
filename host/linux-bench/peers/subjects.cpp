// Checks each peer against our library in both directions, and then offers it for timing.
#include <array>
#include <cstring>
#include <memory>
#include <random>
#include <stdexcept>

#include "peer.h"
#include "subject.h"

namespace
{

using Bytes = std::vector<uint8_t>;

int draw(void * /* arg */, uint8_t *out, size_t len)
{
    static std::mt19937 generator(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): test keys only
    for (size_t i = 0; i < len; i++) {
        out[i] = static_cast<uint8_t>(generator());
    }
    return 0;
}

// One peer with keys of its own making.
class Rival
{
  public:
    Rival(const peer &theirs, const pqkem_set &set, const std::vector<exchange> &exchanges)
        : theirs(theirs), set(set), work(set.work_bytes), pk(set.public_key_bytes),
          sk(set.secret_key_bytes), ct(set.ciphertext_bytes), ss(set.shared_secret_bytes)
    {
        require(pqkem_init(&ours, &set, work.data(), work.size(), draw, nullptr) == PQKEM_OK,
                "set-up");
        for (const exchange &our_keys : exchanges) {
            add_key();
            require(theirs.encaps(ct.data(), ss.data(), our_keys.pk, keys.back().seed.data()),
                    "encaps");
            require(our_decaps(our_keys.sk, ct) == ss, "encaps");
        }
    }

    void keygen(size_t key)
    {
        theirs.keygen(pk.data(), sk.data(), keys[key].seed.data());
    }

    void encaps(size_t key)
    {
        theirs.encaps(ct.data(), ss.data(), keys[key].pk.data(), keys[key].seed.data());
    }

    void decaps(size_t key)
    {
        theirs.decaps(ss.data(), keys[key].ct.data(), keys[key].secret.get());
    }

  private:
    struct Key {
        std::array<uint8_t, PEER_SEED_BYTES> seed;
        Bytes pk, ct;
        std::shared_ptr<void> secret;
    };

    void require(bool condition, const char *operation) const
    {
        if (!condition) {
            throw std::runtime_error(std::string("Wrong answer: ") + theirs.name +
                                     " disagrees with pqkem on " + set.name + ", in " + operation +
                                     ".");
        }
    }

    Bytes our_decaps(const uint8_t *secret_key, const Bytes &ciphertext) const
    {
        pqkem_secret_key key;
        Bytes secret(ss.size());
        require(pqkem_import_secret_key(&ours, &key, secret_key, sk.size()) == PQKEM_OK &&
                    pqkem_decaps(&ours, secret.data(), secret.size(), ciphertext.data(),
                                 ciphertext.size(), &key) == PQKEM_OK,
                "keygen");
        return secret;
    }

    // We encapsulate to the peer's key. Both sides must recover the secret from its secret key,
    // and agree on the rejection key for a damaged ciphertext.
    void add_key()
    {
        Key key{{}, pk, ct, nullptr};
        Bytes sent(ss.size());
        draw(nullptr, key.seed.data(), key.seed.size());
        require(theirs.keygen(key.pk.data(), sk.data(), key.seed.data()), "keygen");
        void *secret = theirs.open(sk.data(), key.seed.data());
        require(secret != nullptr, "loading a key");
        key.secret = {secret, theirs.close};
        require(pqkem_encaps(&ours, key.ct.data(), ct.size(), sent.data(), sent.size(),
                             key.pk.data(), pk.size()) == PQKEM_OK &&
                    our_decaps(sk.data(), key.ct) == sent,
                "keygen");
        require(theirs.decaps(ss.data(), key.ct.data(), secret) && ss == sent, "decaps");
        Bytes damaged = key.ct;
        damaged[keys.size() * 37 % damaged.size()] ^= 1;
        require(theirs.decaps(ss.data(), damaged.data(), secret) &&
                    ss == our_decaps(sk.data(), damaged),
                "decaps of a damaged ciphertext");
        keys.push_back(std::move(key));
    }

    const peer &theirs;
    const pqkem_set &set;
    pqkem_ctx ours{};
    Bytes work, pk, sk, ct, ss;
    std::vector<Key> keys;
};

} // namespace

std::vector<Subject> peer_subjects(const pqkem_set &set, const std::string &backend,
                                   const std::vector<exchange> &exchanges)
{
    std::vector<Subject> subjects;
    for (const auto list : {peer_crate_at, peer_openssl_at}) {
        for (size_t i = 0; const peer *theirs = list(i); i++) {
            if (std::strcmp(theirs->scheme, set.name) != 0) {
                continue;
            }
            const auto rival = std::make_shared<Rival>(*theirs, set, exchanges);
            const std::array names = {"keygen", "encaps",
                                      theirs->prepared ? "decaps-prepared" : "decaps"};
            const std::array calls = {&Rival::keygen, &Rival::encaps, &Rival::decaps};
            for (size_t op = 0; op < names.size(); op++) {
                subjects.push_back(
                    {theirs->name, backend, names[op], theirs->notes[op],
                     [rival, call = calls[op]](size_t key) { (*rival.*call)(key); }});
            }
        }
    }
    return subjects;
}
