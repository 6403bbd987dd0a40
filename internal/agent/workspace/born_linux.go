package workspace

import (
	"time"

	"golang.org/x/sys/unix"
)

// born returns when a file was made, if its file system records that.
func born(path string) (at time.Time, known bool) {
	var raw unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &raw)
	return time.Unix(raw.Btime.Sec, int64(raw.Btime.Nsec)), err == nil && raw.Mask&unix.STATX_BTIME != 0
}
