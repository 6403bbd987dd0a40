package views

import (
	"cmp"
	"strings"

	"planroom/planmode"
)

// TransferQuestion is the page that asks which agent is to take over a plan.
type TransferQuestion struct {
	State planmode.State
	// Runners are the others that are online, and Server is the address to start one with.
	Runners []RunnerChoice
	Server  string
	// People are those beside the reader who keep their roles.
	People []planmode.Member
	// Handed says that the plan has gone already, to a session that still exists.
	Handed bool
	// Key makes a second press of the button a retry of the first.
	Key string
}

func transferPath(sessionID string) string { return SessionPath(sessionID) + "/transfer" }

// OffersTransfer reports whether a reader with the role can hand the plan to another agent.
func OffersTransfer(s planmode.State, role planmode.Role) bool {
	return role.Includes(planmode.Owner) && s.Transferable() == nil && !s.Transfer.Done()
}

// access says who will have a role in the new session.
func (v TransferQuestion) access() string {
	var people []string
	for _, m := range v.People {
		people = append(people, m.Name+" ("+string(m.Role)+")")
	}
	if role := v.State.TeamRole; role != "" {
		people = append(people, "the whole team ("+string(role)+")")
	}
	if people == nil {
		return "You own the new session, and it is shared with nobody else."
	}
	return "You own the new session, and these keep their roles: " + strings.Join(people, ", ") +
		". Editors and owners can have the agent that you choose run code."
}

// handedStatus is that of a plan which another agent has taken over.
func handedStatus(agent string) Status { return Status{"Handed to " + Clip(agent, 40), Quiet} }

// originAgent names the agent that a plan came from.
func originAgent(o planmode.Origin) string { return cmp.Or(o.Agent, "another agent") }

// transferEntry returns the entry of an event that hands a plan over. Other events have none.
func transferEntry(e planmode.Event) (Entry, bool) {
	var entry Entry
	switch e.Name {
	case planmode.EventPlanTransferred:
		to := payload[planmode.Transfer](e)
		entry = newEntry(e, entryDecision, "handed what is left of the plan to "+to.Agent+".", "")
		entry.Session = to.SessionID
	case planmode.EventPlanReceived:
		from := payload[planmode.Origin](e)
		entry = newEntry(e, entryAsk, "handed this plan over from "+originAgent(from)+".", "")
		entry.Session = from.SessionID
	}
	return entry, entry.Session != ""
}
