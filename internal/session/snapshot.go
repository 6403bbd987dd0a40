package session

const (
	// A snapshot of up to smallSnapshot bytes goes with every change that is not routine.
	smallSnapshot = 16 << 10
	// Otherwise one waits for snapshotEvery events, or for fewer that come to snapshotAfter bytes.
	snapshotEvery, snapshotAfter = 64, 64 << 10
)

// storedSnapshot describes a session's latest snapshot.
type storedSnapshot struct {
	seq       uint64
	revisions int
	// size is its length, and since that of the events after it, in bytes.
	size, since int
}

func (s storedSnapshot) small() bool { return s.size <= smallSnapshot }

// snapshotDue reports whether the append that led to l must bring a new snapshot. None is due
// until the events since the last are as large as it, so snapshots add no more to the
// cost of writing than the events do, and events no more to a cold read than the snapshot does.
func (l loaded) snapshotDue() bool {
	last := l.snapshot
	// A new revision always brings one: its event costs as much to replay as a snapshot does to read,
	// and if the plan has shrunk, events could take long to reach the old snapshot's size.
	return l.state.Revisions != last.revisions ||
		last.since >= last.size && (l.state.Seq-last.seq >= snapshotEvery || last.since >= snapshotAfter)
}

// withSnapshot returns l as it is once its state has been stored in size bytes.
func (l loaded) withSnapshot(size int) loaded {
	l.snapshot = storedSnapshot{seq: l.state.Seq, revisions: l.state.Revisions, size: size}
	return l
}
