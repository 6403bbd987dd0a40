package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"time"
)

// The default [Limits].
const (
	DefaultFiles     = 200_000
	DefaultBytes     = 512 << 20
	DefaultFileBytes = 8 << 20
	DefaultTotal     = 2 << 30
	DefaultTime      = time.Minute
)

// KeepFor is how long a session's snapshots outlast its last use.
const KeepFor = 30 * 24 * time.Hour

// Limits bound the cost of snapshots. A step whose snapshot would pass Files, Bytes, Total or Time
// still runs, and is not tracked. A zero field means its default.
type Limits struct {
	// Files bounds the files in one snapshot, and likewise its folders.
	Files int
	// Bytes bounds what one snapshot copies. Content that the user's repository
	// or an earlier snapshot already holds is not copied.
	Bytes int64
	// FileBytes is the size of the largest file that is copied. A larger one is still listed, but an
	// undo that needs its earlier content is refused.
	FileBytes int64
	// Total bounds the bytes of all sessions together. The least recently used make room. What undos
	// have replaced does not count.
	Total int64
	// Time bounds one call. A sixth of it may go on comparing lines.
	Time time.Duration
}

func (l Limits) orDefaults() Limits {
	return Limits{
		Files:     cmp.Or(l.Files, DefaultFiles),
		Bytes:     cmp.Or(l.Bytes, DefaultBytes),
		FileBytes: cmp.Or(l.FileBytes, DefaultFileBytes),
		Total:     cmp.Or(l.Total, DefaultTotal),
		Time:      cmp.Or(l.Time, DefaultTime),
	}
}

// thousands spells a count with commas.
func thousands(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}

// inUnits spells a size in the largest unit that divides it.
func inUnits(n int64) string {
	unit := "bytes"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if n%1024 != 0 {
			break
		}
		n, unit = n/1024, larger
	}
	return thousands(n) + " " + unit
}

// because adds the system's reason to a clause, without the private path that it concerns.
func because(clause string, err error) error {
	if about, ok := errors.AsType[*fs.PathError](err); ok {
		err = about.Err
	}
	return fmt.Errorf("%s (%w)", clause, err)
}
