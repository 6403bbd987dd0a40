package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

// coarsestTick is the longest that any file system leaves its clock unmoved.
const coarsestTick = 2 * time.Second

// identify gives a file the id that is already known for it, or leaves it to be read.
func (w *walk) identify(in *scope, e, was, tracked *entry) {
	e.Holding = unread
	switch {
	case !e.Stat.is(typeFile) && !e.Stat.is(typeLink):
		w.makeOpaque(e)
	case was.isFile() && was.Stat == e.Stat:
		// Our own record outranks the index, which a step may have written since.
		if !was.Racy && stillHeld(was, tracked) {
			e.ID, e.Holding = was.ID, was.Holding
		}
	case !w.frozen && tracked.isFile() && isAsIndexed(e.Stat, tracked.Stat) && !in.converted.selects(e.Path, false):
		e.ID, e.Holding = tracked.ID, borrowed
	}
}

// stillHeld is false for a borrowed blob that has left the index, since git may now prune it.
func stillHeld(e, tracked *entry) bool {
	return e.Holding != borrowed || tracked != nil && tracked.ID == e.ID
}

func isAsIndexed(s, index stat) bool {
	return s.Changed == index.Changed && s.Modified == index.Modified && s.is(index.Mode&typeBits) &&
		uint32(s.Size) == uint32(index.Size) && uint32(s.Inode) == uint32(index.Inode)
}

// makeOpaque gives an entry an id that changes whenever its content may have.
func (w *walk) makeOpaque(e *entry) {
	s := e.Stat
	if !s.is(typeFile) && !s.is(typeLink) && !s.is(typeFolder) {
		s = stat{Mode: s.Mode & typeBits} // what passes through a FIFO does not change it
	}
	e.ID, e.Holding = w.found.Format.idOf(fmt.Appendf(nil, "\x00%v", s)), opaque
}

// heldLike returns the entries at e's path whose blobs are at hand, and may be of the same content.
func (w *walk) heldLike(e *entry) (like []*entry) {
	tracked := w.tracked[e.Path]
	for _, other := range []*entry{w.known.entries[e.Path], tracked} {
		held := other != nil && (other.Holding == kept || other.Holding == borrowed && stillHeld(other, tracked))
		if held && other.Stat.Size == e.Stat.Size {
			like = append(like, other)
		}
	}
	return like
}

// capture reads the files that the walk could not identify, and keeps their content.
type capture struct {
	*walk
	root   *os.Root
	writer *writer
	// copied and hashed count bytes against the limit, each by itself.
	copied, hashed int64
}

func (w *walk) capture() error {
	if len(w.unread) == 0 {
		return nil
	}
	c := capture{walk: w}
	// A file with nothing like it is sure to be copied, so most refusals come before any reading.
	var sure int64
	for _, e := range w.unread {
		if e.Stat.Size <= w.limits.FileBytes && w.heldLike(e) == nil {
			sure += e.Stat.Size
		}
	}
	if err := c.charge(sure); err != nil {
		return err
	}
	private, err := openObjects(w.git, w.home, w.found.Format)
	if err != nil {
		return err
	}
	if c.root, err = os.OpenRoot(w.folder); err != nil {
		return because("the folder cannot be read", err)
	}
	defer func() { _ = c.root.Close() }()
	c.writer = private.writer(w.ctx)
	defer c.writer.stop()
	for _, e := range w.unread {
		if w.ctx.Err() != nil {
			return whyEnded(w.ctx)
		}
		if err := c.file(e); err != nil {
			return err
		}
	}
	_, err = c.writer.finish()
	return err
}

func (c *capture) charge(n int64) error {
	if c.copied += n; c.copied > c.limits.Bytes {
		return fmt.Errorf("the folder has more than %s to copy", inUnits(c.limits.Bytes))
	}
	return c.reserve(n)
}

func (c *capture) file(e *entry) error {
	e.Racy = e.Stat.Changed >= c.began.Add(-coarsestTick).UnixNano()
	if e.Stat.Size > c.limits.FileBytes {
		c.largeFile(e)
		return nil
	}
	like := c.heldLike(e)
	content, err := c.read(e)
	if err != nil {
		c.unreadable(e, err)
		return nil
	}
	e.ID, e.Holding, e.Stat.Size = c.found.Format.idOf(content), kept, int64(len(content))
	for _, other := range like {
		if other.ID == e.ID {
			e.Holding = other.Holding
			return nil
		}
	}
	if like != nil {
		if err := c.charge(e.Stat.Size); err != nil {
			return err
		}
	}
	return c.writer.add(content)
}

// largeFile hashes a file, so that touching or moving it is not taken for an
// edit. Once too much has been hashed, a file is known by its stat alone.
func (c *capture) largeFile(e *entry) {
	if c.hashed+e.Stat.Size <= c.limits.Bytes {
		c.hashed += e.Stat.Size
		h := c.found.Format.hasher(e.Stat.Size)
		if err := copyFile(h, c.root, e); err != nil {
			c.unreadable(e, err)
			return
		}
		e.ID, e.Holding = string(h.Sum(nil)), hashed
	} else if was := c.known.entries[e.Path]; was.isFile() && was.Stat == e.Stat {
		e.ID, e.Holding = was.ID, was.Holding
	} else {
		c.unreadable(e, nil)
	}
}

func (c *capture) unreadable(e *entry, why error) {
	c.makeOpaque(e)
	e.Racy = false
	if errors.Is(why, fs.ErrNotExist) { // it has gone since the walk
		*e = entry{Path: e.Path, Indexed: e.Indexed}
	}
}

func (c *capture) read(e *entry) ([]byte, error) {
	if e.Stat.is(typeLink) {
		target, err := c.root.Readlink(e.Path)
		return []byte(target), err
	}
	content := bytes.NewBuffer(make([]byte, 0, e.Stat.Size+bytes.MinRead))
	err := copyFile(content, c.root, e)
	return content.Bytes(), err
}

// copyFile reads the very file that the walk saw, and not a link or a FIFO that has taken its place.
func copyFile(to io.Writer, root *os.Root, e *entry) error {
	f, err := root.OpenFile(e.Path, readWithoutWaiting, 0)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	if s, err := statOf(f); err != nil || !s.is(typeFile) || s.Inode != e.Stat.Inode {
		return errors.New("the file was replaced")
	}
	_, err = io.Copy(to, io.LimitReader(f, e.Stat.Size))
	return err
}
