//! Indices grouped by a small integer key, built by counting sort in one allocation.

/// For each key in `0..bucket_count`, the ascending indices that have it.
#[derive(Clone, Debug, Default)]
pub struct BucketIndex {
    /// The offset of each bucket within this vector, followed by the buckets.
    storage: Vec<usize>,
}

impl BucketIndex {
    /// Puts each `index` into the bucket `keys[index]`. An index whose key is `bucket_count` or more is omitted.
    pub fn new(bucket_count: usize, keys: &[usize]) -> Self {
        Self::from_keys(bucket_count, keys.iter().map(|&key| (key < bucket_count).then_some(key)))
    }

    /// Puts the position of each key in `keys` into that key's bucket. A position whose key is `None` is omitted.
    #[inline]
    pub fn from_keys(bucket_count: usize, keys: impl ExactSizeIterator<Item = Option<usize>> + Clone) -> Self {
        let header_length = bucket_count + 2;
        let mut storage = vec![0; header_length + keys.len()];
        storage[0] = header_length;
        storage[1] = header_length;
        for key in keys.clone().flatten() {
            storage[key + 2] += 1;
        }
        for key in 0..bucket_count {
            storage[key + 2] += storage[key + 1];
        }
        // `storage[key + 1]` is the write cursor of the bucket, and ends as the start of the next bucket.
        for (index, key) in keys.enumerate() {
            if let Some(key) = key {
                let cursor = storage[key + 1];
                storage[cursor] = index;
                storage[key + 1] = cursor + 1;
            }
        }
        Self { storage }
    }

    /// Returns the indices that have `key`.
    #[inline]
    pub fn get(&self, key: usize) -> &[usize] {
        &self.storage[self.storage[key]..self.storage[key + 1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buckets_ascend_and_omit_keys_out_of_range() {
        let buckets = BucketIndex::new(3, &[2, 0, 7, 2, 0]);
        assert_eq!([0, 1, 2].map(|key| buckets.get(key)), [&[1, 4][..], &[], &[0, 3]]);
    }
}
