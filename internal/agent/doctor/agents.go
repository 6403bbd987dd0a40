package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"planroom/internal/agent/settings"
)

// Hooks checks an agent's version, and Planroom's hooks in its settings for the current folder.
// variables holds what PLANROOM_SERVER and PLANROOM_TOKEN would give those hooks, and own is this program's path.
func (s *Servers) Hooks(agent settings.Agent, variables Login, own string) Check {
	return func(ctx context.Context) (found []Finding) {
		connect := "planroom connect " + agent.Command
		connections, hindrances := agent.Connections(own)
		if len(connections) == 0 {
			return []Finding{{agent.Name, Unused, "no hooks; `" + connect + "` adds them", ""}}
		}
		for _, c := range connections {
			found = append(found, s.examineConnection(ctx, agent.Name, connect, c, variables))
		}
		if !slices.ContainsFunc(connections, func(c settings.Connection) bool { return !c.Unread }) {
			return found
		}
		for _, hindrance := range hindrances {
			found = append(found, Finding{agent.Name, Fault, hindrance, ""})
		}
		if agent.Advice != "" {
			found = append(found, Finding{agent.Name, Unused, "its trust in the hooks is not checked", agent.Advice})
		}
		switch version, shortfall := agent.Installed(ctx); {
		case shortfall != "":
			return append(found, Finding{agent.Name, Fault, shortfall, ""})
		case version == "":
			return append(found, Finding{agent.Name, Unused, fmt.Sprintf("version not checked, since %s is not on PATH; it must be %s or later", agent.Command, agent.Since), ""})
		default:
			return append(found, Finding{agent.Name, OK, "version " + version, ""})
		}
	}
}

// MCP checks Planroom's entry in each host's settings for the current folder.
func (s *Servers) MCP(hosts []settings.MCPHost) Check {
	return func(ctx context.Context) (found []Finding) {
		for _, host := range hosts {
			for _, c := range host.Connections() {
				found = append(found, s.examineConnection(ctx, "MCP "+host.Name, "planroom connect mcp "+host.Name, c, Login{}))
			}
		}
		if found == nil {
			return []Finding{{"MCP hosts", Unused, "none is connected; `planroom connect mcp HOST` adds one", ""}}
		}
		return found
	}
}

// examineConnection checks one settings file's program and login. It never runs that program, since
// a project's settings may be a stranger's.
func (s *Servers) examineConnection(ctx context.Context, subject, connect string, c settings.Connection, variables Login) Finding {
	if c.User {
		connect += " --user"
	}
	again := fmt.Sprintf("Run `%s` again, with the flags that you gave it before.", connect)
	fault := func(detail, remedy string) Finding { return Finding{subject, Fault, c.Path + ": " + detail, remedy} }
	switch {
	case c.Unread:
		return Finding{subject, Unused, c.Path + " is not checked: " + c.Trouble.Error(), ""}
	case c.Trouble != nil:
		return fault(c.Trouble.Error(), "Correct the file.")
	case c.Outdated != "":
		return fault(c.Outdated, again)
	case !canRun(c.Program):
		return fault("its program, "+c.Program+", cannot be run", again)
	case c.ConfigHome != "" && c.ConfigHome != os.Getenv("XDG_CONFIG_HOME"):
		return Finding{subject, Unused, c.Path + ": its login is not checked, since it is saved under " + c.ConfigHome, "Set XDG_CONFIG_HOME to that to check it."}
	}
	login, err := s.choose(ctx, s.loginOf(ctx, c, variables))
	if err != nil {
		return fault("no plan can be approved: "+err.Error(), "")
	}
	findings := s.examine(ctx, login)
	if i := slices.IndexFunc(findings, func(f Finding) bool { return f.Status == Fault }); i >= 0 {
		f := findings[i]
		return fault(fmt.Sprintf("it uses %s\n%s: %s", login.Server, f.Subject, f.Detail), f.Remedy)
	}
	return Finding{subject, OK, c.Path + ", for " + login.Server, ""}
}

// loginOf returns the flags that a connection's program would have. A token from a variable
// goes only to the server that the variables lead to, and never to another that a file names.
func (s *Servers) loginOf(ctx context.Context, c settings.Connection, variables Login) Login {
	if c.Server == "" {
		return variables
	}
	if usual, err := s.choose(ctx, variables); err == nil && usual.Server == c.Server {
		return Login{c.Server, variables.Token}
	}
	return Login{Server: c.Server}
}

// canRun reports whether a program exists and is executable. A path that only a shell or a host can
// expand is assumed to be.
func canRun(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil || strings.Contains(program, "$") || strings.HasPrefix(program, "~")
}
