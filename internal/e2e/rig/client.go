package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"testing"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Fields is a JSON object. Tests spell bodies out, as another program would.
type Fields = map[string]any

// Client calls the API with one token. Only [Client.Try] may be used outside
// the test's own goroutine: the other methods end the test if they fail.
type Client struct {
	URL, Token string

	t    testing.TB
	http *http.Client
}

// NewClient returns a client of the server at serverURL.
func NewClient(t testing.TB, serverURL, token string) *Client {
	// No connection is kept, so none goes stale when a server is killed.
	transport := &http.Transport{DisableKeepAlives: true}
	return &Client{URL: serverURL, Token: token, t: t, http: &http.Client{Transport: transport, Timeout: 2 * Patience}}
}

// At returns a client with the same token, for another replica or a proxy.
func (c *Client) At(serverURL string) *Client { return NewClient(c.t, serverURL, c.Token) }

// Pooled returns a client that keeps its connections, for a test that sends
// thousands of requests and expects some to fail.
func (c *Client) Pooled() *Client {
	pooled := c.At(c.URL)
	pooled.http.Transport = &http.Transport{MaxIdleConnsPerHost: 256}
	c.t.Cleanup(pooled.http.CloseIdleConnections)
	return pooled
}

// Try sends body, unless it is nil, to a path under /api/v1, and decodes a
// success into reply, unless that is nil. An API error is a *planmode.Refusal.
func (c *Client) Try(method, path string, body, reply any) (status int, err error) {
	var data []byte
	if body != nil {
		if data, err = json.Marshal(body); err != nil {
			return 0, err
		}
	}
	request, err := http.NewRequest(method, c.URL+wire.Prefix+path, bytes.NewReader(data))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if data, err = io.ReadAll(response.Body); err != nil {
		return 0, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		var failure wire.Error
		if json.Unmarshal(data, &failure) != nil {
			return response.StatusCode, fmt.Errorf("not an API error: %.200q", data)
		}
		return response.StatusCode, &failure.Error
	}
	if reply != nil {
		err = json.Unmarshal(data, reply)
	}
	return response.StatusCode, err
}

// Do is Try for a request that must succeed.
func (c *Client) Do(method, path string, body, reply any) {
	c.t.Helper()
	if status, err := c.Try(method, path, body, reply); err != nil {
		c.t.Fatalf("%s %s: %d %v", method, path, status, err)
	}
}

// NewAgent returns a client with a new agent token of this client's person.
func (c *Client) NewAgent(name string) *Client {
	c.t.Helper()
	var token wire.Token
	c.Do(http.MethodPost, "/tokens", wire.NewToken{Kind: wire.AgentToken, Name: name}, &token)
	return NewClient(c.t, c.URL, token.Token)
}

// NewColleague has an administrator add a person. It returns their id, and a client with a personal token of theirs.
func (c *Client) NewColleague(name string) (userID string, colleague *Client) {
	c.t.Helper()
	var user wire.Invitation
	c.Do(http.MethodPost, "/users", wire.NewUser{Name: name}, &user)
	var token wire.Token
	c.Do(http.MethodPost, "/tokens", wire.NewToken{Kind: wire.PersonalToken, UserID: user.ID}, &token)
	return user.ID, NewClient(c.t, c.URL, token.Token)
}

// NewSignInURL returns a link that signs this client's person in.
func (c *Client) NewSignInURL() string {
	c.t.Helper()
	var link wire.SignInLink
	c.Do(http.MethodPost, "/sign-in-links", nil, &link)
	return link.URL
}

// AwaitRunner waits for a runner to be online, and returns its id.
func (c *Client) AwaitRunner() (id string) {
	c.t.Helper()
	Eventually(c.t, "a runner to be online", func() bool {
		var reply struct{ Runners []wire.Runner }
		c.Do(http.MethodGet, "/runners", nil, &reply)
		for _, runner := range reply.Runners {
			if runner.Online {
				id = runner.ID
			}
		}
		return id != ""
	})
	return id
}

// NewSession creates a session.
func (c *Client) NewSession(draft wire.NewSession) (session wire.Session) {
	c.t.Helper()
	c.Do(http.MethodPost, "/sessions", draft, &session)
	return session
}

// Propose waits for a runner, and starts a session on it in Plan Mode. To a runner
// with no model, the first message is the plan itself.
func (c *Client) Propose(message string) Person {
	c.t.Helper()
	return c.In(c.NewSession(wire.NewSession{RunnerID: c.AwaitRunner(), PlanMode: true, Text: message}).ID)
}

// PlanElsewhere returns the id of a session that no runner has, whose plan has
// stopped: its first step is completed, and its second has failed.
func (c *Client) PlanElsewhere(plan string) string {
	c.t.Helper()
	agent := c.NewAgent("elsewhere")
	id := agent.NewSession(wire.NewSession{PlanMode: true, Terminal: "Other agent"}).ID
	agent.Do(http.MethodPost, "/sessions/"+id+"/setup", planmode.Setup{Workspace: planmode.Workspace{Folder: "/srv/elsewhere", Branch: "topic"}}, nil)
	agent.Call(id, "exit_plan_mode", "review", Fields{"plan": plan})
	c.In(id).Approve("auto")
	agent.Call(id, "next_step", "first", nil)
	agent.Call(id, "finish_step", "first-ends", Fields{"step": 1, "status": "completed", "summary": "It went well."})
	agent.Call(id, "next_step", "second", nil)
	agent.Call(id, "finish_step", "second-ends", Fields{"step": 2, "status": "failed", "summary": "The disk was full."})
	return id
}

// Session returns a session as it stands.
func (c *Client) Session(id string) (session wire.Session) {
	c.t.Helper()
	c.Do(http.MethodGet, "/sessions/"+id, nil, &session)
	return session
}

// Sessions returns the first page of the sessions that this client can see.
func (c *Client) Sessions() []wire.Session {
	c.t.Helper()
	var page wire.Sessions
	c.Do(http.MethodGet, "/sessions", nil, &page)
	return page.Sessions
}

// Transcript returns a session's whole log.
func (c *Client) Transcript(id string) (events []planmode.Event) {
	c.t.Helper()
	for {
		var page wire.Transcript
		c.Do(http.MethodGet, fmt.Sprintf("/sessions/%s/transcript?after=%d", id, len(events)), nil, &page)
		if events = append(events, page.Events...); !page.HasMore {
			return events
		}
	}
}

// Call is a call as the API shows it.
type Call struct {
	ToolCallID string `json:"tool_call_id"`
	Name       string `json:"name"`
	State      string `json:"state"`
	Result     Fields `json:"result"`
}

// Call makes a call, as an agent, and does not wait for its result.
func (c *Client) Call(sessionID, name, toolCallID string, arguments Fields) (call Call) {
	c.t.Helper()
	if arguments == nil {
		arguments = Fields{}
	}
	body := Fields{"name": name, "tool_call_id": toolCallID, "arguments": arguments}
	c.Do(http.MethodPost, "/sessions/"+sessionID+"/calls", body, &call)
	return call
}

// AwaitResult waits for a call to close, and returns it.
func (c *Client) AwaitResult(sessionID, toolCallID string) (call Call) {
	c.t.Helper()
	Eventually(c.t, "an answer to "+toolCallID, func() bool {
		c.Do(http.MethodGet, "/sessions/"+sessionID+"/calls/"+url.PathEscape(toolCallID)+"?wait=5", nil, &call)
		return call.State != "pending"
	})
	return call
}

// Question is the event of a waiting call.
type Question struct {
	SessionID     string `json:"session_id"`
	ToolCallID    string `json:"tool_call_id"`
	ResponseEvent string `json:"response_event"`
	// Payload holds every field, those above included.
	Payload Fields `json:"-"`
}

// Response returns the body of POST /sessions/{id}/responses that answers q.
func (q Question) Response(answer Fields) Fields {
	payload := Fields{"session_id": q.SessionID, "tool_call_id": q.ToolCallID}
	maps.Copy(payload, answer)
	return Fields{"name": q.ResponseEvent, "payload": payload}
}

// AwaitQuestion waits for a call whose event has the given name, such as "confirm_step".
func (c *Client) AwaitQuestion(sessionID, event string) (q Question) {
	c.t.Helper()
	Eventually(c.t, "a waiting "+event, func() bool {
		for _, pending := range c.Session(sessionID).Pending {
			if pending.Name == event {
				Must(c.t, json.Unmarshal(pending.Payload, &q))
				Must(c.t, json.Unmarshal(pending.Payload, &q.Payload))
				return true
			}
		}
		return false
	})
	return q
}

// Respond answers a question, as a person.
func (c *Client) Respond(q Question, answer Fields) (call Call) {
	c.t.Helper()
	c.Do(http.MethodPost, "/sessions/"+q.SessionID+"/responses", q.Response(answer), &call)
	return call
}
