package terminal

import "context"

// Timeouts for an agent's settings, in seconds.
const (
	// WaitTimeout is four days, for a hook that waits for a person.
	WaitTimeout = 345_600
	// BriefTimeout is for a hook that does not.
	BriefTimeout = 60
)

// Agent is what one program does its own way.
type Agent struct {
	// Name is for people, and Command is the word after `planroom hook`.
	Name, Command string

	// Read decodes an event, and fills in what its JSON does not say outright.
	Read func(data []byte) (Event, error)
	// Answer handles the events that submit a plan or start on one. For any other,
	// it calls [Conversation.FollowMode] and then [Conversation.Answer].
	Answer func(context.Context, *Conversation) (Reply, error)
	// Remarks returns what the model has said on its way to a tool since an offset
	// in its transcript, and the offset to go on from.
	Remarks func(transcript string, offset int64) (texts []string, end int64)
	// AwaitDialog reports whether the person answered the terminal's own dialog about a
	// tool before ctx ended. It is nil if no dialog is shown while a hook waits.
	AwaitDialog func(ctx context.Context, transcript string, offset int64, toolUseID string) bool
	// TurnOver reports whether the transcript after an offset shows a turn that has ended with no event.
	TurnOver func(transcript string, offset int64) bool

	// RefusedInPlanning are the tools that write, and that its Plan Mode does not refuse.
	RefusedInPlanning []string
	// Replan tells the model how to submit a revision, and ReplanTools are those that it needs to begin.
	Replan      string
	ReplanTools []string
	// ReportsEveryTool says that each tool that ran has an event at its end, so that one without was denied.
	ReportsEveryTool bool

	// BlockCap is how many times in a row a Stop hook may prolong a turn, with no tool
	// call in between. MaxReason is how many bytes each time reach the model whole.
	// Zero is no limit.
	BlockCap, MaxReason int
}

func (a Agent) capped(blocks int) bool { return a.BlockCap > 0 && blocks >= a.BlockCap }
