package planmode

// closeCallsIfEnded cancels the tool requests and questions that were made during
// an attempt, once that has ended in whatever way. An answer would otherwise let
// work go on that no running step accounts for. Calls from before the attempt
// are not its own, and keep waiting.
func (d *decision) closeCallsIfEnded(attempt Step) {
	if step, ok := d.State.Plan.Running(); ok && step.Started.Seq == attempt.Started.Seq {
		return
	}
	for _, w := range d.State.Pending {
		if (w.Name == CallApproveTool || w.Name == CallAskUser) && w.Event.Seq > attempt.Started.Seq {
			d.drop(w, CallCancelled, d.in.Actor)
		}
	}
}
