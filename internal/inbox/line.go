package inbox

import (
	"time"

	"planroom/internal/store"
	"planroom/planmode"
)

// Line is what lists show of a session.
type Line struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	OwnerID  string `json:"owner_id"`
	AgentID  string `json:"agent_id,omitempty"`
	RunnerID string `json:"runner_id,omitempty"`
	Audience
	// Seq makes every update a write, so that a slower replica's older one conflicts.
	Seq       uint64    `json:"seq"`
	UpdatedAt time.Time `json:"updated_at"`
	Archived  bool      `json:"archived,omitempty"`

	// Waiting names the oldest waiting call, and Deadline is when the next expires.
	Waiting      planmode.CallName `json:"waiting,omitempty"`
	WaitingSince time.Time         `json:"waiting_since,omitzero"`
	Deadline     time.Time         `json:"deadline,omitzero"`

	PlanMode bool `json:"plan_mode,omitempty"`
	// Working means that the agent's turn is open, or that an undo waits. Message is the seq of the latest message.
	Working   bool   `json:"working,omitempty"`
	Message   uint64 `json:"message,omitempty"`
	Cancelled bool   `json:"cancelled,omitempty"`
	// Reopened is the seq of an undo or a redo that the agent has yet to see through.
	Reopened uint64 `json:"reopened,omitempty"`

	PlanStatus planmode.PlanStatus `json:"plan_status,omitempty"`
	StepsDone  int                 `json:"steps_done,omitempty"`
	Steps      int                 `json:"steps,omitempty"`
	// External means that the plan was decided in the agent's terminal.
	External bool `json:"external,omitempty"`
	// Handed means that another session has taken the plan over.
	Handed bool `json:"handed,omitempty"`
}

func lineOf(s planmode.State) Line {
	line := Line{
		ID: s.ID, Title: s.Title, OwnerID: s.OwnerID, AgentID: s.AgentID, Audience: audienceOf(s),
		Seq: s.Seq, UpdatedAt: s.UpdatedAt, Archived: s.Archived, Deadline: s.Deadline(),
		PlanMode: s.PlanMode, Working: s.Turn.Open(), Message: s.Turn.Message, Cancelled: s.Turn.Cancelled, Handed: s.Transfer.Done(),
	}
	if line.Reopened = s.Turn.Resumed; s.Undo.Waits() {
		line.Working, line.Reopened = true, s.Undo.Asked.Seq
	}
	if s.Runner != nil {
		line.RunnerID = s.Runner.ID
	}
	if len(s.Pending) > 0 {
		line.Waiting, line.WaitingSince = s.Pending[0].Name, s.Pending[0].Event.At
	}
	if s.Plan != nil {
		line.PlanStatus, line.Steps, line.External = s.Plan.Status, len(s.Plan.Steps), s.Plan.External
		for _, step := range s.Plan.Steps {
			if step.Status == planmode.StepCompleted || step.Status == planmode.StepSkipped {
				line.StepsDone++
			}
		}
	}
	return line
}

// The names of the lists are part of the stored format.
const deadlineList = "deadline"

func userList(userID string) string     { return "user/" + userID }
func archivedList(userID string) string { return "archived/" + userID }
func agentList(agentID string) string   { return "agent/" + agentID }
func waitingList(userID string) string  { return "waiting/" + userID }
func workList(runnerID string) string   { return "work/" + runnerID }

// barredList is the part of the team's waiting list that does not wait for a person.
func barredList(userID string) string { return "barred/" + userID }

func (l Line) lists() map[string]string {
	shelf, lists := userList, map[string]string{}
	if l.Archived {
		shelf = archivedList
	}
	for _, id := range l.readers() {
		lists[shelf(id)] = store.TimeKey(l.UpdatedAt)
	}
	if l.AgentID != "" {
		lists[agentList(l.AgentID)] = store.TimeKey(l.UpdatedAt)
	}
	if l.Waiting != "" {
		for _, list := range l.waitingLists() {
			lists[list] = store.TimeKey(l.WaitingSince)
		}
	}
	if l.Working && l.RunnerID != "" {
		lists[workList(l.RunnerID)] = store.TimeKey(l.UpdatedAt)
	}
	if !l.Deadline.IsZero() {
		lists[deadlineList] = store.TimeKey(l.Deadline)
	}
	return lists
}
