package workspace

import (
	"bytes"
	"encoding/binary"
)

// cursor reads big-endian fields. Past the end, they are all empty.
type cursor struct {
	data    []byte
	overran bool
}

func (c *cursor) has(n int) bool { return len(c.data) >= n }

func (c *cursor) take(n int) (taken []byte) {
	if n < 0 || !c.has(n) {
		c.data, c.overran = nil, true
		return nil
	}
	taken, c.data = c.data[:n], c.data[n:]
	return taken
}

func (c *cursor) number(size int) (n int) {
	for _, b := range c.take(size) {
		n = n<<8 | int(b)
	}
	return n
}

func (c *cursor) wide() uint64 {
	if field := c.take(8); field != nil {
		return binary.BigEndian.Uint64(field)
	}
	return 0
}

// text reads up to a NUL, and past it.
func (c *cursor) text() []byte {
	text := c.take(bytes.IndexByte(c.data, 0))
	c.take(1)
	return text
}
