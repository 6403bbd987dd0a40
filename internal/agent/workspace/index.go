package workspace

import (
	"fmt"
	"path/filepath"
	"time"
)

// This file reads git's index, versions 2 to 4, as gitformat-index(5) gives it.
// Git itself prints an entry's times only in a format for debugging, and to do
// so it starts the repository's monitor and touches a split index's shared part.

const maxIndexBytes = 512 << 20

// indexed is one entry of an index. Its path is valid only until the next.
type indexed struct {
	path, id []byte
	// stat has only the low 32 bits of the size and the inode. Changed is zero
	// unless the file, if it still has this stat, is sure to have given this blob.
	stat stat
	// sparse says that the file is not expected in the work tree.
	sparse bool
}

// readIndex calls visit for each entry. A damaged index yields those before the damage.
func readIndex(gitDir string, f format, visit func(indexed)) {
	data, written := readRegular(filepath.Join(gitDir, "index"), maxIndexBytes)
	// In a split index, nameless entries replace those of the shared part.
	var replacements []indexed
	extensions := parseEntries(data, f, written, func(_ int, e indexed) {
		if len(e.path) == 0 {
			replacements = append(replacements, e)
		} else {
			visit(e)
		}
	})
	for extensions.has(8 + f.size()) {
		name, body := string(extensions.take(4)), &cursor{data: extensions.take(extensions.number(4))}
		if name != "link" {
			continue
		}
		shared, _ := readRegular(filepath.Join(gitDir, fmt.Sprintf("sharedindex.%x", body.take(f.size()))), maxIndexBytes)
		deleted, replaced := body.bitmap(len(shared)), body.bitmap(len(shared))
		parseEntries(shared, f, written, func(i int, e indexed) {
			if replaced[i] && len(replacements) > 0 {
				replacements[0].path = e.path
				e, replacements = replacements[0], replacements[1:]
			}
			if !deleted[i] {
				visit(e)
			}
		})
		return
	}
}

// parseEntries returns what follows the entries.
func parseEntries(data []byte, f format, written time.Time, visit func(int, indexed)) *cursor {
	const (
		extended, stageBits       = 0x4000, 0x3000
		skipWorktree, intentToAdd = 0x4000, 0x2000
	)
	c := &cursor{data: data}
	signature, version, count := string(c.take(4)), c.number(4), c.number(4)
	if signature != "DIRC" || version < 2 || version > 4 {
		return &cursor{}
	}
	var e indexed
	for i := range count {
		before := len(c.data)
		e.stat.Changed, e.stat.Modified = c.time(), c.time()
		c.take(4) // the device
		e.stat.Inode, e.stat.Mode = uint64(c.number(4)), uint32(c.number(4))
		c.take(8) // the owner and the group
		e.stat.Size, e.id = int64(c.number(4)), c.take(f.size())
		flags, more := c.number(2), 0
		if flags&extended != 0 {
			more = c.number(2)
		}
		if version == 4 {
			e.path = append(e.path[:max(0, len(e.path)-c.varint())], c.text()...)
		} else {
			e.path = c.text()
			c.take((len(c.data) - before) & 7) // entries are padded to eight bytes
		}
		if !c.has(f.size()) { // a checksum ends the file
			return &cursor{}
		}
		// A file may have been written again, in the same tick of the clock as the index.
		racy := e.stat.Changed >= written.UnixNano()
		if racy || flags&stageBits != 0 || more&intentToAdd != 0 {
			e.stat.Changed = 0
		}
		e.sparse = more&skipWorktree != 0
		visit(i, e)
	}
	return c
}

func (c *cursor) time() int64 { return int64(c.number(4))*1e9 + int64(c.number(4)) }

// varint reads how much of the previous path an entry of version 4 drops.
func (c *cursor) varint() int {
	b := c.number(1)
	n := b & 0x7f
	for b&0x80 != 0 && n < 1<<20 {
		b = c.number(1)
		n = (n+1)<<7 | b&0x7f
	}
	return n
}

// bitmap reads an EWAH bitmap, and returns the positions that are set. It stops
// at those which an index of the given size in bytes is too small to have.
func (c *cursor) bitmap(indexBytes int) map[int]bool {
	const leastEntryBytes = 62
	c.take(4) // the number of bits
	words := &cursor{data: c.take(8 * c.number(4))}
	c.take(4) // the position of the last marker
	set, position := map[int]bool{}, 0
	wanted := func() bool { return position < indexBytes/leastEntryBytes }
	add := func(word uint64) {
		for bit := range 64 {
			if word>>bit&1 != 0 {
				set[position+bit] = true
			}
		}
		position += 64
	}
	// A marker gives a bit, how many words repeat it, and how many literal words follow.
	for words.has(8) && wanted() {
		marker := words.wide()
		for run := uint32(marker >> 1); run > 0 && wanted(); run-- {
			add(-(marker & 1))
		}
		for literals := marker >> 33; literals > 0 && words.has(8) && wanted(); literals-- {
			add(words.wide())
		}
	}
	return set
}
