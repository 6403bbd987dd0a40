// Package listen lets other devices reach a server: it finds this machine's
// address on the local network, and serves TLS from files that get renewed.
package listen

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
)

// Address is one address of a network interface.
type Address struct {
	Interface string
	Flags     net.Flags
	IP        netip.Addr
}

// Addresses returns this machine's addresses, in the system's order. It sends nothing.
func Addresses() ([]Address, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, fmt.Errorf("list the network interfaces: %w", err)
	}
	var all []Address
	for _, in := range interfaces {
		addrs, err := in.Addrs()
		if err != nil {
			continue // it has just been unplugged
		}
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil {
				all = append(all, Address{Interface: in.Name, Flags: in.Flags, IP: prefix.Addr()})
			}
		}
	}
	return all, nil
}

// LAN returns the address that a phone nearby is likeliest to reach. It is
// never a public one, since plain http does not belong there.
func LAN(addresses []Address) (netip.Addr, error) {
	var ipv6 netip.Addr
	for _, a := range addresses {
		switch {
		case !a.onLAN():
		case a.IP.Is4():
			return a.IP, nil
		case !ipv6.IsValid():
			ipv6 = a.IP
		}
	}
	if !ipv6.IsValid() {
		return netip.Addr{}, errors.New("this machine has no private address on a local network")
	}
	return ipv6, nil
}

func (a Address) onLAN() bool {
	const connected = net.FlagUp | net.FlagRunning
	// Containers, virtual machines and VPNs have private addresses too.
	virtual := []string{"docker", "br-", "bridge", "veth", "virbr", "vmnet", "vboxnet", "podman", "cni", "lxc", "lxd", "tailscale", "zt"}
	return a.IP.IsPrivate() && a.Flags&connected == connected && a.Flags&(net.FlagLoopback|net.FlagPointToPoint) == 0 &&
		!slices.ContainsFunc(virtual, func(prefix string) bool { return strings.HasPrefix(a.Interface, prefix) })
}

// OnlyHere reports whether a host name or address means nothing on another device.
func OnlyHere(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	return strings.HasSuffix("."+strings.ToLower(host), ".localhost")
}
