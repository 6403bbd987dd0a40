package workspace

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
)

// maxPointerBytes is the most that Git LFS stores in place of a file.
const maxPointerBytes = 1024

// copyBorrowed copies the real bytes of each borrowed version into the private
// directory, where they outlast the user's git gc, and gives it their id. A
// version whose bytes cannot be had, or have no room, stays borrowed.
func (j *job) copyBorrowed(changes []*change, blobs *reader, out *writer) error {
	var copied int64
	for _, c := range changes {
		for _, e := range c.sides() {
			if j.ctx.Err() != nil {
				return whyEnded(j.ctx)
			}
			if e.Holding != borrowed || e.Stat.Size > j.limits.FileBytes || copied+e.Stat.Size > j.limits.Bytes {
				continue
			}
			content, ok := realBytes(e, blobs)
			if !ok || j.reserve(e.Stat.Size) != nil {
				continue
			}
			if err := out.add(content); err != nil {
				return err
			}
			e.ID, e.Holding, copied = blobs.format.idOf(content), kept, copied+e.Stat.Size
		}
		if c.old != nil && c.new != nil && c.old.Holding == borrowed && j.pointsAt(c.old, c.new, blobs) {
			c.old.ID, c.old.Holding = c.new.ID, c.new.Holding
		}
	}
	return nil
}

// realBytes returns the file that a blob was made from. Git may have turned its
// CRLF into LF, and the file's size tells whether it did so to no line or to all.
func realBytes(e *entry, blobs *reader) ([]byte, bool) {
	content, ok := blobs.read(e.ID, e.Stat.Size)
	if !ok || isPointer(content) && int64(len(content)) != e.Stat.Size {
		return nil, false
	}
	if int64(len(content)) != e.Stat.Size {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	return content, int64(len(content)) == e.Stat.Size
}

func isPointer(blob []byte) bool { return bytes.HasPrefix(blob, []byte("version https://git-lfs.")) }

// pointsAt reports whether the old version's blob is a Git LFS pointer to the content that the file has now.
func (j *job) pointsAt(old, now *entry, blobs *reader) bool {
	if old.Stat.Size != now.Stat.Size || now.Holding != kept && now.Holding != hashed {
		return false
	}
	pointer, ok := blobs.read(old.ID, maxPointerBytes)
	if !ok || !isPointer(pointer) {
		return false
	}
	root, err := os.OpenRoot(j.folder)
	if err != nil {
		return false
	}
	defer func() { _ = root.Close() }()
	h := sha256.New()
	return copyFile(h, root, now) == nil && bytes.Contains(pointer, fmt.Appendf(nil, "\noid sha256:%x\n", h.Sum(nil)))
}
