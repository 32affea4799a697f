package recording

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/klauspost/compress/flate"

	"referee/models"
)

// A trace is outside input. Only its lists of events are unpacked, one line at a time.
const (
	maxFile     = models.LargestRecording
	maxEntries  = 50_000
	maxUnpacked = 512 << 20
	maxLine     = 32 << 20
)

func isZip(file []byte) bool { return bytes.HasPrefix(file, []byte("PK\x03\x04")) }

func isEventList(name string) bool { return path.Ext(name) == ".trace" || path.Ext(name) == ".network" }

// eventList is one file of a trace.
type eventList struct {
	name string
	open func() (io.ReadCloser, error)
}

func eventListsOf(file []byte) ([]eventList, error) {
	if len(file) > maxFile {
		return nil, invalid("it is larger than the limit of %d MiB; record the trace without screenshots", maxFile>>20)
	}
	if !isZip(file) {
		return []eventList{{"trace.trace", func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(file)), nil }}}, nil
	}
	// Counted before the directory is read, since each entry of that takes memory.
	if bytes.Count(file, []byte("PK\x01\x02")) > maxEntries {
		return nil, invalid("the zip has more than %d entries; record the trace without screenshots", maxEntries)
	}
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, invalid("the zip is damaged or cut short (%v); copy it again", err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	var lists []eventList
	var unpacked uint64
	for _, entry := range archive.File {
		// macOS adds a hidden twin of each file that it zips.
		if !isEventList(entry.Name) || path.Base(entry.Name)[0] == '.' {
			continue
		}
		// The reader refuses an entry that is longer than it says.
		if unpacked += min(entry.UncompressedSize64, maxUnpacked+1); unpacked > maxUnpacked {
			return nil, invalid("the trace unpacks to more than %d MiB; record a shorter test", maxUnpacked>>20)
		}
		lists = append(lists, eventList{entry.Name, entry.Open})
	}
	if !slices.ContainsFunc(lists, func(list eventList) bool { return path.Ext(list.name) == ".trace" }) {
		return nil, invalid("the zip has no .trace file; give the trace.zip of one test")
	}
	return lists, nil
}

// errEnough ends the reading of a list early.
var errEnough = errors.New("enough has been read")

func (l eventList) eachLine(read func(line []byte) error) error {
	content, err := l.open()
	if err != nil {
		return invalid("%.80q cannot be unpacked: %v", l.name, err)
	}
	defer content.Close()
	lines := bufio.NewScanner(content)
	lines.Buffer(make([]byte, 64<<10), maxLine)
	for number := 1; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := read(lines.Bytes()); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return invalid("line %d of %.80q cannot be read: %v", number, l.name, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return invalid("%.80q has an event of more than %d MiB", l.name, maxLine>>20)
	}
	if err := lines.Err(); err != nil {
		return invalid("%.80q is damaged: %v", l.name, err)
	}
	return nil
}

// Pack returns a folder as the one file that Read takes: its events as a zip, its session.md or its trace.zip.
func Pack(folder fs.FS) ([]byte, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !isEventList(entry.Name()) })
	if len(entries) == 0 {
		return packedFileOf(folder)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, entry := range entries {
		if err := addTo(archive, folder, entry.Name()); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return packed.Bytes(), err
}

func packedFileOf(folder fs.FS) ([]byte, error) {
	// Playwright MCP's output folder has one for each session.
	sessions, _ := fs.Glob(folder, "session-*/session.md")
	if len(sessions) > 1 {
		return nil, invalid("this folder has %d sessions; name the folder of one", len(sessions))
	}
	for _, name := range append([]string{"session.md", "trace.zip"}, sessions...) {
		if file, err := fs.ReadFile(folder, name); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, invalid("this folder has no trace.zip, session.md or .trace file; name the one that has, such as traces or session-…")
}

func addTo(archive *zip.Writer, folder fs.FS, name string) error {
	file, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	entry, err := archive.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(entry, file)
	return err
}
