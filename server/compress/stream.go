package compress

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
)

const (
	// pieceSize bounds how long a reply keeps a compressor, and what it buffers for a slow client.
	pieceSize = 256 << 10
	level     = 5

	// gzipHeader is that of RFC 1952, with no name or time. lastBlock is an empty final block of RFC 1951.
	gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
	lastBlock  = "\x03\x00"
)

// pool lends compressors. Each is made when it is first needed.
type pool chan *flate.Writer

func newPool(size int) pool {
	p := make(pool, size)
	for range size {
		p <- nil
	}
	return p
}

// deflate adds blocks to out that end on a whole byte and refer to nothing
// before them, so that any compressor can go on from there.
func (p pool) deflate(out *bytes.Buffer, piece []byte) {
	compressor := <-p
	defer func() { p <- compressor }()
	// The level is valid, and writing to memory cannot fail.
	if compressor == nil {
		compressor, _ = flate.NewWriter(nil, level)
	}
	compressor.Reset(out)
	_, _ = compressor.Write(piece)
	_ = compressor.Flush()
}

// stream writes one gzip member, and borrows a compressor for each piece of it.
type stream struct {
	to        io.Writer
	pool      pool
	unsent    *bytes.Buffer
	sum, size uint32
}

func newStream(to io.Writer, p pool) *stream {
	return &stream{to: to, pool: p, unsent: bytes.NewBufferString(gzipHeader)}
}

func (s *stream) Write(body []byte) (written int, err error) {
	for piece := range slices.Chunk(body, pieceSize) {
		s.pool.deflate(s.unsent, piece)
		s.sum, s.size = crc32.Update(s.sum, crc32.IEEETable, piece), s.size+uint32(len(piece))
		if _, err := s.unsent.WriteTo(s.to); err != nil {
			return written, err
		}
		written += len(piece)
	}
	return written, nil
}

func (s *stream) Close() error {
	end := binary.LittleEndian.AppendUint32([]byte(lastBlock), s.sum)
	_, err := s.to.Write(binary.LittleEndian.AppendUint32(end, s.size))
	return err
}
