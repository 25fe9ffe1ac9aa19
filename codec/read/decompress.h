// gzip, zstd and LZ4 frames. A size that a file declares is at most a hint.
#ifndef PP_READ_DECOMPRESS_H
#define PP_READ_DECOMPRESS_H

#include "base/buffer.h"

typedef struct pp_compression pp_compression;

// What `data` is compressed with, or NULL.
const pp_compression *pp_compression_of(pp_str data);

// Appends the contents of every member. Returns the number of bytes after the last one that are
// neither zeros nor white space, and so were ignored.
size_t pp_decompress(pp_buffer *out, const pp_compression *compression, pp_str data);

// The same for a stream that its writer flushed but never ended: appends all that can be decoded.
void pp_decompress_unended(pp_buffer *out, const pp_compression *compression, pp_str data);

#endif
