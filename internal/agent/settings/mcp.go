package settings

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
)

// mcpName is that of Planroom's entry among a host's servers.
const mcpName = "planroom"

// MCPServer is how a host starts `planroom mcp`. It has no place for a token.
type MCPServer struct {
	// Program is the absolute path of planroom, so that no PATH can lose it.
	Program string
	// Flags follow "mcp".
	Flags []string
	// Env holds variables that the host may not have, or may not pass on.
	Env map[string]string
}

// entry is a server's settings, as JSON and TOML both decode them.
type entry = map[string]any

// mcpFormat finds Planroom's entry in the text of a host's settings, and replaces it. A nil entry is none.
type mcpFormat interface {
	get(text string) (entry, error)
	set(text string, e entry) (string, error)
}

// MCPFile is a host's list of servers as it was read. It need not exist.
type MCPFile struct {
	file    file
	host    MCPHost
	present entry
}

// OpenMCP reads a host's settings. It refuses a file that cannot be edited safely.
func OpenMCP(host MCPHost, path string) (*MCPFile, error) {
	f := &MCPFile{file: file{target: path}, host: host}
	if err := f.read(); err != nil {
		return nil, leftAsItIs(path, err)
	}
	return f, nil
}

func (f *MCPFile) read() (err error) {
	if err := f.file.read(); err != nil {
		return err
	}
	if wide := bytes.Contains(f.file.form.Encode(" "), []byte{0}); wide {
		return fmt.Errorf("it is in UTF-16, which %s may not load; save it again as UTF-8", f.host.Title)
	}
	if f.present, err = f.host.format.get(f.file.text); err != nil || f.present == nil {
		return err
	}
	if args, _ := f.present["args"].([]any); len(args) == 0 || args[0] != "mcp" {
		return fmt.Errorf("its server %q does not run `planroom mcp`; rename or remove that one yourself", mcpName)
	}
	return nil
}

// Has reports whether the file holds Planroom's server.
func (f *MCPFile) Has() bool { return f.present != nil }

// Add writes the file with the server in it, and reports whether that changed it.
// What a person or the host has added to an earlier entry, such as a permission, stays.
func (f *MCPFile) Add(server MCPServer) (bool, error) {
	e := entry{}
	maps.Copy(e, f.host.defaults)
	maps.Copy(e, f.present)
	args := []any{"mcp"}
	for _, flag := range server.Flags {
		args = append(args, flag)
	}
	e["command"], e["args"] = server.Program, args
	if len(server.Env) > 0 {
		env := entry{}
		earlier, _ := e["env"].(entry)
		maps.Copy(env, earlier)
		for name, value := range server.Env {
			env[name] = value
		}
		e["env"] = env
	}
	return f.save(e)
}

// Remove writes the file without Planroom's server, and reports whether that changed it.
func (f *MCPFile) Remove() (bool, error) { return f.save(nil) }

func (f *MCPFile) save(e entry) (bool, error) {
	if reflect.DeepEqual(e, f.present) {
		return false, nil
	}
	text, err := f.host.format.set(f.file.text, e)
	if err != nil {
		return false, leftAsItIs(f.file.target, err)
	}
	f.present = e
	return true, f.file.write(text)
}
