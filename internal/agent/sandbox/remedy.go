package sandbox

import "strings"

// loadProfile lets bwrap make user namespaces on Ubuntu 24.04, whose AppArmor forbids that by
// default. These commands have not been run on Ubuntu.
const loadProfile = "sudo apt-get install apparmor-profiles" +
	" && sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/" +
	" && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"

// remedyFor returns a line to follow what bwrap said as it failed, or nothing if the cause is unknown.
func remedyFor(said string) string {
	switch {
	case strings.Contains(said, "RTM_NEWADDR: Operation not permitted"), strings.Contains(said, "uid map: Permission denied"):
		return "\nOn Ubuntu 24.04, load bubblewrap's AppArmor profile: `" + loadProfile + "`"
	case strings.Contains(said, "new namespace"):
		return "\nAllow user namespaces, which a container or the setting user.max_user_namespaces may forbid"
	}
	return ""
}
