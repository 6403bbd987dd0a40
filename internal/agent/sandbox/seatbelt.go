package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"planroom/internal/agent/shell"
)

const baseProfile = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
`

// networkProfile opens IP, with the services that resolve names and check certificates.
const networkProfile = `(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
`

// seatbelt confines with macOS's sandbox-exec. Paths travel as parameters, so
// nothing in a folder's name can become part of the profile.
func seatbelt(script *shell.Script, l layout) error {
	type rule struct{ path, format string }
	var rules []rule
	for _, dir := range l.writable {
		rules = append(rules, rule{dir, "(allow file-read* file-write* (subpath %s))"})
	}
	for _, dir := range l.pinned() {
		rules = append(rules, rule{dir, "(deny file-write-unlink (literal %s))"})
	}
	for _, path := range l.readOnly {
		rules = append(rules, rule{path, "(deny file-write* (subpath %s))"})
	}
	for _, dir := range l.hidden {
		rules = append(rules, rule{dir, "(deny file-read* file-write* (subpath %s))"})
	}
	// The last rule that matches wins, so inner folders come last.
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(len(a.path), len(b.path)) })

	var profile strings.Builder
	profile.WriteString(baseProfile)
	if l.network {
		profile.WriteString(networkProfile)
	}
	args := []string{"/usr/bin/sandbox-exec"}
	for i, r := range rules {
		args = append(args, "-D", fmt.Sprintf("P%d=%s", i, r.path))
		fmt.Fprintf(&profile, r.format+"\n", fmt.Sprintf(`(param "P%d")`, i))
	}
	script.Wrapper = slices.Concat(args, []string{"-p", profile.String(), "--"})
	return nil
}
