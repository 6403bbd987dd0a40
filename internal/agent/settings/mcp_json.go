package settings

import "github.com/tailscale/hujson"

// jsonServers is a JSON file that has its servers under one key.
type jsonServers struct {
	key string
	// comments says that the host allows them, and trailing commas.
	comments bool
}

// parse returns nil servers for a file that has none.
func (j jsonServers) parse(text string) (d document, servers *hujson.Object, err error) {
	if d, err = parseDocument(text, j.comments); err == nil {
		servers, err = objectAt(d.root, j.key)
	}
	return d, servers, err
}

func (j jsonServers) get(text string) (e entry, err error) {
	_, servers, err := j.parse(text)
	if err != nil || servers == nil {
		return nil, err
	}
	ours, err := objectAt(servers, mcpName)
	if err != nil || ours == nil {
		return nil, err
	}
	return e, decode(ours, &e)
}

func (j jsonServers) set(text string, e entry) (string, error) {
	d, servers, err := j.parse(text)
	switch {
	case err != nil:
		return "", err
	case e == nil:
		cutMember(servers, mcpName)
		if len(servers.Members) == 0 && servers.AfterExtra.IsStandard() {
			cutMember(d.root, j.key)
		}
	case servers == nil:
		err = putMember(d.root, "", d.unit, j.key, entry{mcpName: e})
	default:
		err = putMember(servers, d.unit, d.unit, mcpName, e)
	}
	return d.String(), err
}
