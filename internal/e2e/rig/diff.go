package rig

import (
	"net/http"
	"os/exec"
	"strings"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Git runs git in Work, as a person with no settings of their own.
func (m *Machine) Git(args ...string) string {
	m.t.Helper()
	p := m.Run(exec.Command(Need(m.t, "git"), append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...))
	if p.Wait() != 0 {
		m.t.Fatalf("git %s: %s", args[0], p.Stderr())
	}
	return p.Stdout()
}

// Commit makes Work a repository, if it is none, and commits all that it holds to main.
func (m *Machine) Commit() {
	m.t.Helper()
	m.Git("init", "-q", "-b", "main")
	m.Git("add", "-A")
	m.Git("commit", "-q", "--allow-empty", "-m", "Begin")
}

// Diff returns the diff that a query such as "step=1" picks.
func (c *Client) Diff(sessionID, query string) (diff wire.Diff) {
	c.t.Helper()
	c.Do(http.MethodGet, "/sessions/"+sessionID+"/diff?"+query, nil, &diff)
	return diff
}

// AwaitDiff is [Client.Diff] for an attempt that is reported some time after it has ended.
func (c *Client) AwaitDiff(sessionID, query string) (diff wire.Diff) {
	c.t.Helper()
	Eventually(c.t, "the diff of "+query, func() bool {
		diff = c.Diff(sessionID, query)
		return diff.Untracked == ""
	})
	return diff
}

// Patch returns the same changes as text.
func (c *Client) Patch(sessionID, query string) string {
	c.t.Helper()
	return c.Text("/sessions/" + sessionID + "/diff.patch?" + query)
}

// Text downloads what is not JSON.
func (c *Client) Text(path string) string {
	c.t.Helper()
	return NewVisitor(c.t).Get(c.URL+wire.Prefix+path, "Authorization", "Bearer "+c.Token).Expect(http.StatusOK).Body
}

// Listed describes files in one line, such as "a.go modified no, .env added secret".
func Listed(files []planmode.ChangedFile) string {
	lines := make([]string, len(files))
	for i, f := range files {
		lines[i] = strings.Join(strings.Fields(f.Path+" "+string(f.Status)+" "+string(f.Named)+" "+string(f.Withheld)), " ")
	}
	return strings.Join(lines, ", ")
}
