package bolt

import (
	"io"

	"go.etcd.io/bbolt"
)

const (
	// minReserve is the least of the file that is kept for removals, which need
	// room too: a commit writes its new pages before it frees the old.
	minReserve = 256 << 10
	// relief is how much more room a full store needs before it takes writes again.
	// Without it, those that happen to fit would go on while others are refused.
	relief = 64 << 10
	// plenty is room enough to take writes again, however large the one that did not fit.
	plenty = 4 << 20

	minGrowth = 128 << 10
	maxGrowth = 16 << 20
)

// room grows the file in bbolt's place. bbolt only sets its length, and finds out
// in the middle of a commit that the disk has no blocks for it. Here they are
// written first, so that the reserve is there whatever else fills the disk.
//
// Only the writer uses it.
//
// On a copy-on-write file system, such as Btrfs or ZFS, writing over a block takes a new one, so
// there the reserve may not help.
type room struct {
	file io.WriterAt
	// claimed is the length up to which the file is known to have blocks.
	claimed int64
	// used and free are the bytes of bbolt's pages, and of those that it can use again, as of the latest transaction.
	used, free int64
	// awaited is the spare room at which a full store takes writes again, and zero if it is not full.
	awaited int64
}

// reserve grows with the file, as does the list of free pages that each commit writes.
func (r *room) reserve() int64 { return minReserve + r.used/128 }

func (r *room) spare() int64 { return r.claimed - r.used + r.free - r.reserve() }

// admit readies the file for a transaction, and sets how far that may extend it.
// It fails if there is no room, unless the transaction frees some.
func (r *room) admit(tx *bbolt.Tx, frees bool) error {
	db := tx.DB()
	r.used, r.free = tx.Size(), int64(db.Stats().FreeAlloc)
	r.claimed = max(r.claimed, r.used)
	if frees {
		db.MaxSize = int(r.claimed)
		return nil
	}
	for r.spare() < r.awaited {
		if err := r.grow(); err != nil {
			return err
		}
	}
	r.awaited, db.MaxSize = 0, int(max(r.claimed-r.reserve(), 1))
	return nil
}

// grow claims more of the disk. It fails only if it could get none.
func (r *room) grow() error {
	// The zeros are written in small pieces, since a write that is cut short does not say how far it got.
	zeros, before := make([]byte, 32<<10), r.claimed
	for goal := r.claimed + min(max(r.claimed/8, minGrowth), maxGrowth); r.claimed < goal; r.claimed += int64(len(zeros)) {
		if _, err := r.file.WriteAt(zeros, r.claimed); err != nil && r.claimed == before {
			return err
		} else if err != nil {
			break
		}
	}
	return nil
}

// noteFull has writes refused until there is more room than there is now.
func (r *room) noteFull() {
	if r.awaited == 0 {
		r.awaited = min(max(r.spare(), 0)+relief, plenty)
	}
}
