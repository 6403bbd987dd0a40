package bolt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
)

// The parts of bbolt's file format, version 2, that an image reads. Its numbers
// are in the machine's own byte order.
const (
	// A page begins with its id (8 bytes), kind (2), number of elements (2) and of further pages (4).
	headerSize = 16
	// An element of a branch is its key's offset (4) and size (4), and a page (8).
	// One of a leaf is its flags (4), its key's offset (4) and size (4), and its value's size (4).
	elementSize = 16
	// A bucket's value is its root page (8) and sequence (8). With root 0, its only page follows.
	bucketSize = 16

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
	bucketFlag   = 0x01
)

func uint16At(b []byte, at int) uint16 { return binary.NativeEndian.Uint16(b[at:]) }
func uint32At(b []byte, at int) uint64 { return uint64(binary.NativeEndian.Uint32(b[at:])) }
func uint64At(b []byte, at int) uint64 { return binary.NativeEndian.Uint64(b[at:]) }

// image reads a data file with plain reads, and trusts none of it. bbolt cannot
// do that: it panics at a bad page, faults past the file's end, and has no way
// to go on to the next page.
type image struct {
	file           *os.File
	size, pageSize uint64
	// reached holds the pages that have been read. In a sound file, no page is reached twice.
	reached map[uint64]bool
}

// commit is what one of the file's first two pages says. They take turns to hold the latest.
type commit struct{ id, root, freelist, pages uint64 }

// element is a key of a page, with its value in a leaf, or the page below it in a branch.
type element struct {
	key, value []byte
	isBucket   bool
	below      uint64
}

// readImage also returns those of the two commits that can be read, the later first.
func readImage(file *os.File) (*image, []commit, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	im := &image{file: file, size: uint64(info.Size()), pageSize: uint64(os.Getpagesize()), reached: map[uint64]bool{}}
	var commits []commit
	for page := range uint64(2) {
		// Magic, version, page size, flags (4 each); root, sequence, freelist, pages, id, checksum (8 each).
		meta, sum := make([]byte, 64), fnv.New64a()
		_, err := file.ReadAt(meta, int64(page*im.pageSize+headerSize))
		if sum.Write(meta[:56]); err != nil || sum.Sum64() != uint64At(meta, 56) {
			continue
		}
		im.pageSize = max(uint32At(meta, 8), headerSize)
		commits = append(commits, commit{root: uint64At(meta, 16), freelist: uint64At(meta, 32), pages: uint64At(meta, 40), id: uint64At(meta, 48)})
	}
	if len(commits) == 2 && commits[0].id < commits[1].id {
		commits[0], commits[1] = commits[1], commits[0]
	}
	return im, commits, nil
}

// page returns a page, with those that it runs on into. If the file ends among them, they are cut short.
func (im *image) page(id uint64) ([]byte, error) {
	if id >= im.size/im.pageSize {
		return nil, fmt.Errorf("page %d is past its end", id)
	}
	data, at := make([]byte, im.pageSize), id*im.pageSize
	if _, err := im.file.ReadAt(data, int64(at)); err != nil {
		return nil, err
	}
	if id < 2 || uint64At(data, 0) != id {
		return nil, fmt.Errorf("page %d has been overwritten", id)
	}
	if more := uint32At(data, 12); more > 0 {
		data = make([]byte, min((1+more)*im.pageSize, im.size-at))
		if _, err := im.file.ReadAt(data, int64(at)); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// claim reads a page that belongs to a single place in the file, and fails if it has been claimed before.
func (im *image) claim(id uint64) ([]byte, error) {
	if im.reached[id] {
		return nil, fmt.Errorf("page %d is used twice", id)
	}
	data, err := im.page(id)
	for i := range uint64(len(data)) / im.pageSize {
		im.reached[id+i] = true
	}
	return data, err
}

// elements returns those of a branch or a leaf, up to the first that is out of its bounds.
func elements(page []byte) (all []element, err error) {
	if len(page) < headerSize || uint16At(page, 8) != branchPage && uint16At(page, 8) != leafPage {
		return nil, errors.New("a page is of no known kind")
	}
	for i := range int(uint16At(page, 10)) {
		rest := page[min(headerSize+i*elementSize, len(page)):]
		if len(rest) < elementSize {
			return all, errors.New("a page has too many keys")
		}
		e, at, keySize, valueSize := element{below: uint64At(rest, 8)}, uint32At(rest, 0), uint32At(rest, 4), uint64(0)
		if uint16At(page, 8) == leafPage {
			e, at, keySize, valueSize = element{isBucket: uint32At(rest, 0)&bucketFlag != 0}, uint32At(rest, 4), uint32At(rest, 8), uint32At(rest, 12)
		}
		if keySize == 0 || at+keySize+valueSize > uint64(len(rest)) {
			return all, errors.New("a key is outside its page")
		}
		e.key, e.value = rest[at:at+keySize], rest[at+keySize:at+keySize+valueSize]
		all = append(all, e)
	}
	return all, nil
}

// bucketAt returns the element of a bucket whose root is a page.
func bucketAt(root uint64) element {
	return element{isBucket: true, value: binary.NativeEndian.AppendUint64(binary.NativeEndian.AppendUint64(nil, root), 0)}
}

// walk visits all that it can read of a bucket, in order. It goes on after a
// fault, its own or visit's, and returns the first.
func (im *image) walk(bucket element, visit func(element) error) error {
	w := walker{image: im, visit: visit}
	switch {
	case !bucket.isBucket || len(bucket.value) < bucketSize:
		return errors.New("a bucket has been overwritten")
	case uint64At(bucket.value, 0) == 0:
		w.page(bucket.value[bucketSize:], nil)
	default:
		w.page(im.claim(uint64At(bucket.value, 0)))
	}
	return w.fault
}

type walker struct {
	image *image
	visit func(element) error
	last  []byte
	fault error
}

func (w *walker) note(err error) {
	if w.fault == nil {
		w.fault = err
	}
}

func (w *walker) page(data []byte, err error) {
	w.note(err)
	all, err := elements(data)
	w.note(err)
	for _, e := range all {
		if bytes.Compare(e.key, w.last) <= 0 {
			w.note(errors.New("its keys are out of order"))
		}
		if uint16At(data, 8) == branchPage {
			w.page(w.image.claim(e.below))
		} else {
			w.last = e.key
			w.note(w.visit(e))
		}
	}
}

// free returns the pages that a commit does not use.
func (im *image) free(c commit) (map[uint64]bool, error) {
	data, err := im.claim(c.freelist)
	if err != nil {
		return nil, err
	}
	const idSize, longList = 8, 0xFFFF
	ids, count := data[headerSize:], uint64(uint16At(data, 10))
	if count == longList {
		ids, count = ids[idSize:], uint64At(ids, 0)
	}
	spoilt := errors.New("its list of free pages has been overwritten")
	if uint16At(data, 8) != freelistPage || count > uint64(len(ids)/idSize) {
		return nil, spoilt
	}
	free := make(map[uint64]bool, count)
	for i := range int(count) {
		id := uint64At(ids, i*idSize)
		if id < 2 || id >= c.pages || free[id] || im.reached[id] {
			return nil, spoilt
		}
		free[id] = true
	}
	return free, nil
}
