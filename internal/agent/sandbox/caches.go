package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"planroom/internal/agent/fspath"
)

// caches returns the variables that tell build tools where they may write, and
// the user's own caches that the policy makes writable.
func caches(policy Policy, scratch string) (env, shared []string) {
	home, _ := os.UserHomeDir() // without these, no usual place is found
	cache, _ := os.UserCacheDir()
	cargo := cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo"))
	gopath := filepath.Join(home, "go")
	if list := filepath.SplitList(os.Getenv("GOPATH")); len(list) > 0 {
		gopath = list[0]
	}
	share := func(dir string) bool {
		info, err := os.Stat(dir)
		ok := policy == Working && filepath.IsAbs(dir) && err == nil && info.IsDir()
		if ok {
			shared = append(shared, dir)
		}
		return ok
	}
	point := func(variable string, path ...string) { env = append(env, variable+"="+filepath.Join(path...)) }

	point("SCRATCH", scratch)
	point("TMPDIR", scratch, "tmp")
	point("GOTMPDIR", scratch, "tmp")
	point("XDG_CACHE_HOME", scratch, "cache")
	for _, c := range []struct{ variable, usual string }{
		{"GOCACHE", filepath.Join(cache, "go-build")},
		{"npm_config_cache", filepath.Join(home, ".npm")},
		{"PIP_CACHE_DIR", filepath.Join(cache, "pip")},
		{"UV_CACHE_DIR", filepath.Join(cache, "uv")},
		{"CCACHE_DIR", filepath.Join(cache, "ccache")},
	} {
		if dir := cmp.Or(os.Getenv(c.variable), c.usual); share(dir) {
			point(c.variable, dir)
		} else {
			point(c.variable, scratch, "cache", c.variable)
		}
	}
	if policy != Working {
		// These tools otherwise write beside the sources. Downloaded packages
		// stay where they are, to be read.
		point("CARGO_TARGET_DIR", scratch, "cache", "cargo")
		point("PYTHONPYCACHEPREFIX", scratch, "cache", "python")
		point("RUFF_CACHE_DIR", scratch, "cache", "ruff")
		point("MYPY_CACHE_DIR", scratch, "cache", "mypy")
		return env, nil
	}
	if !share(filepath.Join(gopath, "pkg")) {
		point("GOPATH", scratch, "cache", "go")
	}
	share(os.Getenv("GOMODCACHE"))
	share(filepath.Join(cargo, "registry"))
	share(filepath.Join(cargo, "git"))
	share(filepath.Join(home, ".m2", "repository"))
	return env, shared
}

// safeCaches returns where the shared caches lead. It leaves out those that are
// hidden, and those that lie in the workspace or in another cache: such a one is
// writable already, and a command could have made it a link to anywhere.
func (l layout) safeCaches(shared []string) (dirs []string) {
	writable := []string{l.workspace}
	for _, cache := range shared {
		writable = append(writable, fspath.Resolve(cache))
	}
	for _, cache := range shared {
		target := fspath.Resolve(cache)
		exposed := slices.ContainsFunc(writable, func(dir string) bool { return steers(dir, filepath.Clean(cache), fspath.MaxLinks) })
		hidden := slices.ContainsFunc(l.hidden, func(dir string) bool { return fspath.Within(dir, target) })
		if !exposed && !hidden {
			dirs = append(dirs, target)
		}
	}
	return dirs
}
