//! The module's one export and its imports. `www/engine/readers.js` is the other side.

use postcal_frame::{Body, Contents};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Copies the file (0) or the request (1) to this address.
    fn fill(input: u32, at: *mut u8);
    /// Takes note of one part of the reply, which the host reads after the call.
    safe fn give(at: *const u8, size: usize);
    /// Hears the share that has been read.
    pub safe fn progress(share: f64);
}

/// Gives the reply, and then the values of each column.
#[unsafe(no_mangle)]
extern "C" fn read(file_size: usize, request_size: usize) {
    // Each growth of the memory can make the host collect all its garbage, so it grows once. Unused pages cost nothing.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 * file_size + (32 << 20))));
    let [file, request] = [(0, file_size), (1, request_size)].map(|(input, size)| {
        let mut bytes = Vec::with_capacity(size);
        // SAFETY: the host writes as many bytes as it has announced.
        unsafe {
            fill(input, bytes.as_mut_ptr());
            bytes.set_len(size);
        }
        bytes
    });
    let request = postcard::from_bytes(&request).expect("both modules come from one build");
    // Leaked, to outlive the call. The instance is then dropped whole.
    let reply = Box::leak(Box::new(crate::read(file, &request)));
    let message = postcard::to_allocvec(reply).expect("a reply is plain data").leak();
    give(message.as_ptr(), message.len());
    if let Ok(Contents { body: Body::Columns(columns), .. }) = reply {
        columns.iter().for_each(|column| give(column.values.as_ptr().cast(), size_of_val(&column.values[..])));
    }
}
