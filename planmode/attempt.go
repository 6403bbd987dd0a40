package planmode

// closeCallsIfEnded cancels the tool requests that were made during an attempt,
// once that has ended in whatever way. Allowing one would otherwise let work go on
// that no running step accounts for. Requests from before the attempt keep waiting,
// and so do questions, whose answers start nothing.
func (d *decision) closeCallsIfEnded(attempt Step) {
	if step, ok := d.State.Plan.Running(); ok && step.Started.Seq == attempt.Started.Seq {
		return
	}
	for _, w := range d.State.Pending {
		if w.Name == CallApproveTool && w.Event.Seq > attempt.Started.Seq {
			d.drop(w, CallCancelled, d.in.Actor)
		}
	}
}
