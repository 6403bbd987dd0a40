package workspace

import (
	"context"
	"path/filepath"
	"strings"

	"planroom/planmode"
)

// Describe says where a folder stands in its repository. What cannot be learned is left empty.
func Describe(ctx context.Context, folder string) planmode.Workspace {
	resolved, err := resolve(folder)
	if err != nil {
		return planmode.Workspace{Folder: folder}
	}
	r, found := repositoryAround(resolved)
	g, err := findGit(resolved)
	if !found || err != nil {
		return planmode.Workspace{Folder: folder}
	}
	sub, _ := filepath.Rel(r.top, resolved) // both are absolute
	return g.describe(ctx, folder, sub, r.gitDir)
}

func (g git) describe(ctx context.Context, folder, sub, gitDir string) planmode.Workspace {
	w := planmode.Workspace{Folder: folder}
	if sub != "." {
		w.Subfolder = planmode.ListedPath(filepath.ToSlash(sub))
	}
	ctx, cancel := context.WithTimeout(ctx, askFor)
	defer cancel()
	ask := func(args ...string) string {
		answer, _ := g.ask(ctx, gitDir, args...) // git fails when there is no such thing
		return strings.ToValidUTF8(answer, "\uFFFD")
	}
	w.Repository = withoutCredentials(ask("config", "--get", "remote.origin.url"))
	w.Branch = strings.TrimPrefix(ask("symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
	w.Commit = ask("rev-parse", "--quiet", "--verify", "HEAD")
	return w
}

// withoutCredentials drops the user, password and query of a remote's address.
// People leave these unescaped, so where it is unclear which part is secret, it returns nothing.
func withoutCredentials(address string) string {
	scheme, rest := "", address
	if before, after, ok := strings.Cut(address, "://"); ok {
		scheme, rest = before+"://", after
	}
	// The address of a remote helper, such as "ext::", may be any command.
	if helper, _, ok := strings.Cut(address, "::"); ok && !strings.ContainsAny(helper, "/[") || strings.ContainsAny(scheme, "@?#") {
		return ""
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		switch user := rest[:at]; {
		case !strings.ContainsAny(user, "/?#"):
			rest = rest[at+1:]
		case !strings.HasPrefix(address, "/"):
			return ""
		}
	}
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	return scheme + rest
}
