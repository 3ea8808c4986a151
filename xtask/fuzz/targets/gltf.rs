#![no_main]

use mateline_io::MeshFormat;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The fuzzer would seldom get the lengths of chunks right, so JSON, a zero and a buffer are packed for it.
    let packed = bytes.iter().position(|&byte| byte == 0).filter(|_| bytes[0] == b'{').map(|zero| {
        let (json, buffer, size) = (&bytes[..zero], &bytes[zero + 1..], |bytes: usize| (bytes as u32).to_le_bytes());
        let sizes = [size(27 + bytes.len()), size(json.len()), size(buffer.len())];
        [&b"glTF"[..], &size(2), &sizes[0], &sizes[1], b"JSON", json, &sizes[2], b"BIN\0", buffer].concat()
    });
    mateline_fuzz::mesh(packed.as_deref().unwrap_or(bytes), MeshFormat::Gltf);
});
