package planmode

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
)

// Respond is a person's answer to a waiting call. The first valid one wins.
type Respond struct {
	Name    string          `json:"name"`
	Payload json.RawMessage `json:"payload"`
}

// NewRespond returns the command that answers the call whose event has the
// given name.
func NewRespond(event string, r Response) (Respond, error) {
	payload, err := json.Marshal(r)
	return Respond{Name: ResponseName(event), Payload: payload}, err
}

// responseRule is how one kind of call is answered.
type responseRule struct {
	call CallName
	// fields are those that the payload may have, beside the ones of Ref.
	fields []string
	// check validates a response on its own, and fills in its defaults.
	check func(*Response) error
	// accept validates it against the call, and carries it out.
	accept func(*decision, checkedResponse) error
}

func ruleFor(name string) (responseRule, bool) {
	switch name {
	case ResponseName(EventEnterPlanMode):
		return responseRule{CallEnterPlanMode, []string{"approved"}, checkApproved, acceptEnter}, true
	case ResponseName(EventExitPlanMode):
		fields := []string{"approved", "feedback", "execution", "plan", "selected_option", "revision", "comments_seen", "pause_on_drift", "check"}
		return responseRule{CallExitPlanMode, fields, checkReview, acceptReview}, true
	case ResponseName(EventConfirmStep):
		return responseRule{CallNextStep, []string{"action", "feedback"}, checkAction, acceptAction}, true
	case ResponseName(EventAskUser):
		return responseRule{CallAskUser, []string{"answers"}, checkAnswers, acceptAnswers}, true
	case ResponseName(EventApproveTool):
		return responseRule{CallApproveTool, []string{"approved", "feedback", "allow"}, checkToolResponse, acceptTool}, true
	}
	return responseRule{}, false
}

// checkedResponse is a well-formed response, with the waiting call that it answers.
type checkedResponse struct {
	Response
	digest  string
	waiting Waiting
	prompt  Prompt
}

// Needs implements [Command].
func (c Respond) Needs() Needs {
	var ref Ref
	if json.Unmarshal(c.Payload, &ref) != nil {
		return Needs{}
	}
	return Needs{Calls: []string{ref.ToolCallID}}
}

func (c Respond) decide(d *decision) error {
	if err := d.asPerson(Approver, "decide"); err != nil {
		return err
	}
	rule, ok := ruleFor(c.Name)
	if !ok {
		return invalid("%.80q is not a response. Use the response_event of the waiting call.", c.Name)
	}
	response, err := readResponse(c.Payload, d.State.ID)
	if err != nil {
		return err
	}
	// Under the wrong name the fields seem wrong too, so the name is judged first.
	record, made := d.record(response.ToolCallID)
	if made && record.Name != rule.call {
		return Refuse(CodeWrongResponse, "%s does not answer a call to %s. Use the call's response_event.", c.Name, record.Name)
	}
	if err := rule.admit(c.Payload, &response); err != nil {
		return err
	}
	r := checkedResponse{Response: response, digest: d.digest(response)}
	switch {
	case !made:
		return NoSuchCall(r.ToolCallID)
	case record.State != CallPending:
		d.Call = record.Call
		return record.answeredAgain(d.in.Actor, r.digest)
	}

	r.waiting, _ = d.State.Waiting(r.ToolCallID)
	if r.prompt, err = PayloadOf[Prompt](r.waiting.Event); err != nil {
		return err
	}
	if err := d.whileLent(); err != nil {
		return err
	}
	if err := rule.accept(d, r); err != nil {
		return err
	}
	record, _ = d.record(r.ToolCallID)
	d.Call = record.Call
	return nil
}

// readResponse checks what all responses have in common.
func readResponse(payload []byte, sessionID string) (Response, error) {
	var r Response
	if err := Decode("payload", payload, &r); err != nil {
		return r, err
	}
	if r.SessionID != sessionID {
		return r, invalid("session_id must be %q, the session in the route.", sessionID)
	}
	return r, identifier("tool_call_id", r.ToolCallID)
}

// admit checks that r, which was read from payload, is a response of the rule's kind.
func (rule responseRule) admit(payload []byte, r *Response) error {
	var given map[string]json.RawMessage
	if err := Decode("payload", payload, &given); err != nil {
		return err
	}
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if field != "session_id" && field != "tool_call_id" && !slices.Contains(rule.fields, field) {
			return invalid("A response to %s has no field %q. Remove it.", rule.call, field)
		}
	}
	if err := optional("feedback", r.Feedback, MaxFeedback); err != nil {
		return err
	}
	if blank(r.Feedback) {
		r.Feedback = ""
	}
	return rule.check(r)
}

// answeredAgain judges a response to a closed call. Only the winner's own retry passes.
func (c CallRecord) answeredAgain(by Actor, digest string) error {
	switch {
	case c.State == CallExpired:
		return Refuse(CodeCallClosed, "This call has expired. Wait for the agent to ask again.")
	case c.External != nil:
		return Refuse(CodeCallClosed, "%s says that this was answered in its terminal. Your response was not applied.", c.By.Name)
	case c.State != CallResolved:
		return Refuse(CodeCallClosed, "%s cancelled this call. There is nothing left to decide.", c.By.Name)
	case c.Result != nil && c.Result.Allowance != "":
		return Refuse(CodeAlreadyDecided, "Requests like this are allowed for the rest of the plan. Your response was not applied.")
	case c.ResponseDigest == "":
		return Refuse(CodeAlreadyDecided, "This call needed no decision, and has resolved already.")
	case c.Result != nil && c.Result.Action == ActionUndo:
		return Refuse(CodeAlreadyDecided, "%s has asked for a step to be undone instead. Your response was not applied.", c.By.Name)
	case c.Result != nil && c.Result.Redo:
		return Refuse(CodeAlreadyDecided, "%s has asked for step %d to be fixed first. Your response was not applied.", c.By.Name, c.Result.Step.Number)
	case c.By.ID != by.ID || c.ResponseDigest != digest:
		return Refuse(CodeAlreadyDecided, "%s has decided this already. Your response was not applied.", c.By.Name)
	}
	return nil
}

func checkApproved(r *Response) error {
	if r.Approved == nil {
		return invalid("approved is required: true or false.")
	}
	return nil
}

// logResponse logs a response that has passed every check.
func (d *decision) logResponse(r checkedResponse) {
	if r.sendsBack() {
		r.Draft = d.draftOf(*cmp.Or(r.Plan, &r.Feedback))
	}
	d.notice(r.prompt.ResponseEvent, r.Response)
}

// resolve closes the call that r answers.
func (d *decision) resolve(r checkedResponse, result Result) {
	d.notice(EventCallClosed, CallClosed{
		Ref: r.Ref, Name: r.waiting.Name, State: CallResolved, Result: &result,
		Digest: r.waiting.Digest, ResponseDigest: r.digest,
	})
}
