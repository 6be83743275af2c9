package parity

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Test runs a suite under `go test`, with one subtest for each operation. It needs `parity` on PATH,
// which starts this test once more in a process of its own, as the half.
func (half Half[Client]) Test(t *testing.T, fixtures string) {
	t.Helper()
	if isStartedByCommand() {
		half.Main()
		os.Exit(0)
	}
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	// Opening it makes `go test` run again when it has changed.
	if file, err := os.Open(fixtures); err == nil {
		file.Close()
	}
	only := "-test.run=^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	run := exec.Command("parity", "tests", fixtures, "--half", half.name()+"="+quoted(program)+" "+quoted(only))
	var complaint bytes.Buffer
	run.Stderr = &complaint
	printed, err := run.Output()
	if err != nil {
		t.Fatalf("parity: %v\n%s", err, &complaint)
	}
	for _, each := range decode[[]struct{ Name, Status, Message string }](printed) {
		t.Run(each.Name, func(t *testing.T) {
			switch each.Status {
			case "pass":
			case "known":
				t.Log(each.Message)
			case "unsupported":
				t.Skip(each.Message)
			default:
				t.Error(each.Message)
			}
		})
	}
}

// quoted makes one word for a POSIX shell.
func quoted(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
