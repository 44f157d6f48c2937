//! A fingerprint of options.

use crate::numeric::random::mix;
use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key([u64; 2]);

impl Key {
    /// The type counts too, so that two kinds of job with the same options differ.
    pub fn of<T: Serialize + ?Sized>(options: &T) -> Self {
        let bytes = postcard::to_allocvec(&(std::any::type_name::<T>(), options)).expect("options are plain data");
        let (words, rest) = bytes.as_chunks::<8>();
        let words = || words.iter().map(|&word| u64::from_le_bytes(word)).chain(rest.iter().map(|&byte| byte.into()));
        Self([0, 1].map(|start| words().fold(mix(start, bytes.len() as u64), mix)))
    }

    /// Nine digits of it, which a spreadsheet keeps whole.
    pub fn digits(self) -> u32 {
        100_000_000 + (self.0[0] % 900_000_000) as u32
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("{:016x}{:016x}", self.0[0], self.0[1]))
    }
}
