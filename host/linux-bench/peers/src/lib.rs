//! The peers from crates.io, behind the C interface of `peer.h`, which states what each pointer
//! must be valid for.

use std::ffi::{c_char, c_void, CStr};
use std::slice::from_raw_parts;

use aws_lc_rs::kem as aws;
use graviola::key_agreement::mlkem768 as graviola768;
use pqcrypto_traits::kem::{Ciphertext, PublicKey, SecretKey, SharedSecret};

#[repr(C)]
pub struct Peer {
    name: *const c_char,
    scheme: *const c_char,
    notes: [*const c_char; 3],
    prepared: bool,
    keygen: unsafe extern "C" fn(*mut u8, *mut u8, *const u8) -> bool,
    encaps: unsafe extern "C" fn(*mut u8, *mut u8, *const u8, *const u8) -> bool,
    open: unsafe extern "C" fn(*const u8, *const u8) -> *mut c_void,
    close: unsafe extern "C" fn(*mut c_void),
    decaps: unsafe extern "C" fn(*mut u8, *const u8, *mut c_void) -> bool,
}

// Its pointers are to string literals.
unsafe impl Sync for Peer {}

/// One crate's KEM. Inputs are pointers, since only the crate knows their lengths.
trait Kem {
    type Key;
    const NOTES: [&'static CStr; 3];
    const PREPARED: bool = false;
    unsafe fn keygen(pk: *mut u8, sk: *mut u8, seed: *const u8) -> Option<()>;
    unsafe fn encaps(ct: *mut u8, ss: *mut u8, pk: *const u8, seed: *const u8) -> Option<()>;
    unsafe fn open(sk: *const u8, seed: *const u8) -> Option<Self::Key>;
    unsafe fn decaps(ss: *mut u8, ct: *const u8, key: &Self::Key) -> Option<()>;
}

unsafe fn put(out: *mut u8, bytes: &[u8]) -> Option<()> {
    out.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
    Some(())
}

const fn peer<K: Kem>(name: &'static CStr, scheme: &'static CStr) -> Peer {
    unsafe extern "C" fn keygen<K: Kem>(pk: *mut u8, sk: *mut u8, seed: *const u8) -> bool {
        K::keygen(pk, sk, seed).is_some()
    }
    unsafe extern "C" fn encaps<K: Kem>(
        ct: *mut u8,
        ss: *mut u8,
        pk: *const u8,
        seed: *const u8,
    ) -> bool {
        K::encaps(ct, ss, pk, seed).is_some()
    }
    unsafe extern "C" fn open<K: Kem>(sk: *const u8, seed: *const u8) -> *mut c_void {
        K::open(sk, seed).map_or(std::ptr::null_mut(), |key| {
            Box::into_raw(Box::new(key)).cast()
        })
    }
    unsafe extern "C" fn close<K: Kem>(key: *mut c_void) {
        drop(Box::from_raw(key.cast::<K::Key>()));
    }
    unsafe extern "C" fn decaps<K: Kem>(ss: *mut u8, ct: *const u8, key: *mut c_void) -> bool {
        K::decaps(ss, ct, &*key.cast()).is_some()
    }
    Peer {
        name: name.as_ptr(),
        scheme: scheme.as_ptr(),
        notes: [
            K::NOTES[0].as_ptr(),
            K::NOTES[1].as_ptr(),
            K::NOTES[2].as_ptr(),
        ],
        prepared: K::PREPARED,
        keygen: keygen::<K>,
        encaps: encaps::<K>,
        open: open::<K>,
        close: close::<K>,
        decaps: decaps::<K>,
    }
}

macro_rules! pqcrypto {
    ($name:literal, $library:ident, $module:ident, $scheme:literal) => {{
        use $library::$module as m;
        struct Set;
        impl Kem for Set {
            type Key = m::SecretKey;
            const NOTES: [&'static CStr; 3] = [
                c"draws its randomness from the OS",
                c"draws its randomness from the OS; no check of the key",
                c"",
            ];
            unsafe fn keygen(pk: *mut u8, sk: *mut u8, _: *const u8) -> Option<()> {
                let (public, secret) = m::keypair();
                put(pk, public.as_bytes()).and(put(sk, secret.as_bytes()))
            }
            unsafe fn encaps(ct: *mut u8, ss: *mut u8, pk: *const u8, _: *const u8) -> Option<()> {
                let key =
                    m::PublicKey::from_bytes(from_raw_parts(pk, m::public_key_bytes())).ok()?;
                let (secret, ciphertext) = m::encapsulate(&key);
                put(ct, ciphertext.as_bytes()).and(put(ss, secret.as_bytes()))
            }
            unsafe fn open(sk: *const u8, _: *const u8) -> Option<Self::Key> {
                m::SecretKey::from_bytes(from_raw_parts(sk, m::secret_key_bytes())).ok()
            }
            unsafe fn decaps(ss: *mut u8, ct: *const u8, key: &Self::Key) -> Option<()> {
                let ciphertext =
                    m::Ciphertext::from_bytes(from_raw_parts(ct, m::ciphertext_bytes())).ok()?;
                put(ss, m::decapsulate(&ciphertext, key).as_bytes())
            }
        }
        peer::<Set>($name, $scheme)
    }};
}

/// ML-KEM of rank K.
struct AwsLc<const K: usize>;

impl<const K: usize> AwsLc<K> {
    const ALGORITHM: &'static aws::Algorithm =
        [&aws::ML_KEM_512, &aws::ML_KEM_768, &aws::ML_KEM_1024][K - 2];
    const CIPHERTEXT_BYTES: usize = [768, 1088, 1568][K - 2];
}

impl<const K: usize> Kem for AwsLc<K> {
    type Key = aws::DecapsulationKey;
    const NOTES: [&'static CStr; 3] = [
        c"uses its own random generator and the heap; exports both keys",
        c"uses its own random generator and the heap; imports the key",
        c"on a loaded key object; uses the heap",
    ];
    unsafe fn keygen(pk: *mut u8, sk: *mut u8, _: *const u8) -> Option<()> {
        let key = aws::DecapsulationKey::generate(Self::ALGORITHM).ok()?;
        put(pk, key.encapsulation_key().ok()?.key_bytes().ok()?.as_ref());
        put(sk, key.key_bytes().ok()?.as_ref())
    }
    unsafe fn encaps(ct: *mut u8, ss: *mut u8, pk: *const u8, _: *const u8) -> Option<()> {
        let key =
            aws::EncapsulationKey::new(Self::ALGORITHM, from_raw_parts(pk, 384 * K + 32)).ok()?;
        let (ciphertext, secret) = key.encapsulate().ok()?;
        put(ct, ciphertext.as_ref()).and(put(ss, secret.as_ref()))
    }
    unsafe fn open(sk: *const u8, _: *const u8) -> Option<Self::Key> {
        aws::DecapsulationKey::new(Self::ALGORITHM, from_raw_parts(sk, 768 * K + 96)).ok()
    }
    unsafe fn decaps(ss: *mut u8, ct: *const u8, key: &Self::Key) -> Option<()> {
        let ciphertext = from_raw_parts(ct, Self::CIPHERTEXT_BYTES).into();
        put(ss, key.decapsulate(ciphertext).ok()?.as_ref())
    }
}

struct Graviola;

impl Kem for Graviola {
    type Key = graviola768::DecapKey;
    const NOTES: [&'static CStr; 3] = [c"also keeps the expanded key", c"", c"on an expanded key"];
    const PREPARED: bool = true;
    unsafe fn keygen(pk: *mut u8, sk: *mut u8, seed: *const u8) -> Option<()> {
        let key = Self::Key::keygen_internal(&*seed.cast());
        put(pk, &key.encapsulation_key().as_bytes()).and(put(sk, &key.as_bytes()))
    }
    unsafe fn encaps(ct: *mut u8, ss: *mut u8, pk: *const u8, seed: *const u8) -> Option<()> {
        let key = graviola768::EncapKey::from_bytes(&*pk.cast()).ok()?;
        let (secret, ciphertext) = key.encaps_internal(graviola768::Message(*seed.cast()));
        put(ct, ciphertext.as_ref()).and(put(ss, secret.as_ref()))
    }
    unsafe fn open(_: *const u8, seed: *const u8) -> Option<Self::Key> {
        Some(Self::Key::keygen_internal(&*seed.cast()))
    }
    unsafe fn decaps(ss: *mut u8, ct: *const u8, key: &Self::Key) -> Option<()> {
        put(
            ss,
            key.decaps_internal(&(*ct.cast::<[u8; 1088]>()).into())
                .as_ref(),
        )
    }
}

static PEERS: &[Peer] = &[
    peer::<Graviola>(c"graviola", c"ml-kem-768"),
    peer::<AwsLc<2>>(c"aws-lc-rs", c"ml-kem-512"),
    peer::<AwsLc<3>>(c"aws-lc-rs", c"ml-kem-768"),
    peer::<AwsLc<4>>(c"aws-lc-rs", c"ml-kem-1024"),
    pqcrypto!(c"pqcrypto-mlkem", pqcrypto_mlkem, mlkem512, c"ml-kem-512"),
    pqcrypto!(c"pqcrypto-mlkem", pqcrypto_mlkem, mlkem768, c"ml-kem-768"),
    pqcrypto!(c"pqcrypto-mlkem", pqcrypto_mlkem, mlkem1024, c"ml-kem-1024"),
    pqcrypto!(c"pqcrypto-kyber", pqcrypto_kyber, kyber512, c"kyber-512"),
    pqcrypto!(
        c"pqcrypto-kyber",
        pqcrypto_kyber,
        kyber51290s,
        c"kyber-512-90s"
    ),
    pqcrypto!(c"pqcrypto-kyber", pqcrypto_kyber, kyber768, c"kyber-768"),
    pqcrypto!(
        c"pqcrypto-kyber",
        pqcrypto_kyber,
        kyber76890s,
        c"kyber-768-90s"
    ),
    pqcrypto!(c"pqcrypto-kyber", pqcrypto_kyber, kyber1024, c"kyber-1024"),
    pqcrypto!(
        c"pqcrypto-kyber",
        pqcrypto_kyber,
        kyber102490s,
        c"kyber-1024-90s"
    ),
    pqcrypto!(c"pqcrypto-saber", pqcrypto_saber, lightsaber, c"lightsaber"),
    pqcrypto!(c"pqcrypto-saber", pqcrypto_saber, saber, c"saber"),
    pqcrypto!(c"pqcrypto-saber", pqcrypto_saber, firesaber, c"firesaber"),
    pqcrypto!(
        c"pqcrypto-ntruprime",
        pqcrypto_ntruprime,
        sntrup761,
        c"sntrup761"
    ),
    pqcrypto!(
        c"pqcrypto-ntruprime",
        pqcrypto_ntruprime,
        ntrulpr761,
        c"ntrulpr761"
    ),
];

#[no_mangle]
pub extern "C" fn peer_crate_at(index: usize) -> Option<&'static Peer> {
    PEERS.get(index)
}
