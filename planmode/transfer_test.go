package planmode_test

import "planroom/planmode"

// receive has someone hand the plan over, and makes w the session that gets it.
func (w *world) receive(who string) ([]string, error) {
	begun, err := w.do(who, planmode.BeginTransfer{SessionID: sessionID})
	if err != nil {
		return nil, err
	}
	from := begun.State
	from.ID = "s0" // responses name the session, so the new one takes the usual id
	*w = world{now: w.now, history: planmode.NewHistory()}
	in := planmode.Input{Actor: planmode.Actor{ID: who, Name: who, Kind: planmode.Person}, Role: planmode.Owner, Now: w.now, Inspect: inspect}
	out, err := w.state.Decide(in,
		planmode.Create{SessionID: sessionID, OwnerID: who, Runner: &planmode.Runner{ID: "desktop"}},
		planmode.Receive{From: from, OwnerName: from.OwnerID})
	w.store(out)
	return describeEvents(out.Events[1:]), err
}
