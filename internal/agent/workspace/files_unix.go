//go:build unix

package workspace

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// readWithoutWaiting opens even a FIFO at once.
const readWithoutWaiting = os.O_RDONLY | unix.O_NONBLOCK | unix.O_NOCTTY

// list returns what a folder holds, and follows no link.
func list(path string) ([]item, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	folder := os.NewFile(uintptr(fd), path)
	defer func() { _ = folder.Close() }()
	names, err := folder.Readdirnames(-1)
	if err != nil {
		return nil, err
	}
	items := make([]item, 0, len(names))
	var raw unix.Stat_t
	for _, name := range names {
		switch err := unix.Fstatat(fd, name, &raw, unix.AT_SYMLINK_NOFOLLOW); {
		case err == nil:
			items = append(items, item{name, statFrom(&raw)})
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return items, nil
}

func statOf(f *os.File) (stat, error) {
	var raw unix.Stat_t
	err := unix.Fstat(int(f.Fd()), &raw)
	return statFrom(&raw), err
}

func statFrom(raw *unix.Stat_t) stat {
	return stat{
		Mode: uint32(raw.Mode), //nolint:unconvert // it is narrower on macOS
		Size: raw.Size, Modified: raw.Mtim.Nano(), Changed: raw.Ctim.Nano(), Inode: raw.Ino,
	}
}

// basicStat returns a file's mode, size and inode, and leaves its times zero.
func basicStat(info fs.FileInfo) stat {
	raw := info.Sys().(*syscall.Stat_t)
	return stat{Mode: uint32(raw.Mode), Size: raw.Size, Inode: raw.Ino} //nolint:unconvert // it is narrower on macOS
}

func isWritable(folder string) bool { return unix.Access(folder, unix.W_OK) == nil }

func isMine(info fs.FileInfo) bool {
	raw, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(raw.Uid) == os.Geteuid()
}

func hasOneName(info fs.FileInfo) bool {
	raw, ok := info.Sys().(*syscall.Stat_t)
	return ok && raw.Nlink == 1
}
