package views

import (
	"fmt"
	"time"

	"planroom/planmode"
)

// Frame is what surrounds every signed-in page. Unlike a session's regions, it
// belongs to one person.
type Frame struct {
	Title string
	User  string
	// Guest means that User came by a link, and has no lists.
	Guest bool
	List  SessionList
	// Refresh is where scripts fetch the regions that the inbox's socket outdates.
	Refresh string
}

// SessionList is a person's sessions.
type SessionList struct {
	// Waiting are the sessions that need the person, out of WaitingTotal.
	Waiting      []SessionLine
	WaitingTotal int
	Others       []SessionLine
	// Archived counts the archived sessions. With InArchive, Others are those.
	Archived  int
	InArchive bool
	// Current is the id of the session on the page, if any.
	Current string
	// More is the address of the next page, if there is one.
	More string
}

// SessionLine is one session in a list.
type SessionLine struct {
	ID, Title          string
	UpdatedAt          time.Time
	Waiting            planmode.CallName
	PlanStatus         planmode.PlanStatus
	StepsDone, Steps   int
	PlanMode           bool
	Working, Cancelled bool
	// External means that the plan was decided in the agent's terminal.
	External bool
	// Handed means that another session has taken the plan over.
	Handed bool
}

func (l SessionLine) status() Status {
	switch l.Waiting {
	case "":
	case planmode.CallExitPlanMode:
		return Status{"Plan to review", Attention}
	case planmode.CallNextStep:
		return Status{"Step to confirm", Attention}
	case planmode.CallApproveTool:
		return Status{"Tool to approve", Attention}
	default:
		return Status{"Question", Attention}
	}
	switch {
	case l.Handed && !l.Working && !l.PlanMode:
		return Status{"Handed over", Quiet}
	case l.Cancelled:
		return Status{"Cancelled", Quiet}
	case l.PlanStatus == planmode.PlanRunning:
		return Status{fmt.Sprintf("%d of %d done", l.StepsDone, l.Steps), Busy}
	case l.Working:
		return Status{"Working", Busy}
	case l.PlanMode:
		return Status{"Planning", Quiet}
	case l.PlanStatus == "":
		return Status{"Idle", Quiet}
	}
	return planStatus(l.PlanStatus, l.External)
}

// next returns another session that needs the person.
func (l SessionList) next() (SessionLine, bool) {
	for _, line := range l.Waiting {
		if line.ID != l.Current {
			return line, true
		}
	}
	return SessionLine{}, false
}
