package workspace

import (
	"io"
	"io/fs"
	"os"
	"time"

	"planroom/planmode"
)

// The types in a mode, as lstat and git's index both spell them.
const (
	typeBits   = 0o170000
	typeFolder = 0o040000
	typeFile   = 0o100000
	typeLink   = 0o120000
)

// stat is what lstat says of a file. Any write moves Changed, the ctime, which no program can put back.
type stat struct {
	Mode              uint32
	Size              int64
	Modified, Changed int64
	Inode             uint64
}

func (s stat) is(fileType uint32) bool { return s.Mode&typeBits == fileType }

func (s stat) gitMode() planmode.FileMode {
	switch {
	case s.is(typeLink):
		return planmode.ModeLink
	case s.is(typeFile) && s.Mode&0o100 != 0:
		return planmode.ModeExecutable
	}
	return planmode.ModeFile
}

// fileMode is the mode as package os spells it. A link's permissions mean nothing, and are left out.
func (s stat) fileMode() fs.FileMode {
	mode := fs.FileMode(s.Mode).Perm()
	for bit, flag := range map[uint32]fs.FileMode{0o4000: fs.ModeSetuid, 0o2000: fs.ModeSetgid, 0o1000: fs.ModeSticky} {
		if s.Mode&bit != 0 {
			mode |= flag
		}
	}
	switch s.Mode & typeBits {
	case typeFile:
		return mode
	case typeFolder:
		return mode | fs.ModeDir
	case typeLink:
		return fs.ModeSymlink
	}
	return mode | fs.ModeIrregular
}

// item is one name in a folder.
type item struct {
	name string
	stat stat
}

// readRegular returns a file's content and when it was written. It returns
// nothing for one that is missing, unreadable, over the limit or not a regular file.
func readRegular(path string, limit int64) ([]byte, time.Time) {
	f, err := os.OpenFile(path, readWithoutWaiting, 0)
	if err != nil {
		return nil, time.Time{}
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, time.Time{}
	}
	data := make([]byte, info.Size())
	n, _ := io.ReadFull(f, data) // it may have shrunk
	return data[:n], info.ModTime()
}

// readText is [readRegular] for the small files in which git keeps settings.
func readText(path string) string {
	data, _ := readRegular(path, 1<<20)
	return string(data)
}
