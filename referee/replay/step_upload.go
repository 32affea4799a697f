package replay

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"path"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

type uploadedFile struct {
	models.File
	Type string `json:"type"`
}

// upload hands files to a file field, or to the chooser that a click on anything else opens. They are made in the
// page from the step's bytes, so no path on this machine is ever named.
func (a *attempt) upload(ctx context.Context, step models.Step) error {
	args := arguments{Files: make([]uploadedFile, len(step.Files))}
	for i, file := range step.Files {
		kind, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(file.Name)), ";")
		args.Files[i] = uploadedFile{file, cmp.Or(kind, "application/octet-stream")}
	}
	isField, err := persistOn[bool](ctx, a, step, "upload", args)
	if err != nil {
		return err
	}
	if isField {
		return nil
	}
	t := a.watch.tab()
	chooser, err := a.openChooser(ctx, step, t)
	if err != nil {
		return err
	}
	if chooser.BackendNodeID == 0 {
		return blocked(models.CauseUnusable, "%s opens a picker of the File System Access API, which a replay cannot answer", step.Selector)
	}
	input, err := a.chooserInput(ctx, t, chooser)
	if errors.Is(err, errStale) {
		return blocked(models.CauseUnusable, "the file field behind %s was gone before it could be given the files", step.Selector)
	}
	if err != nil {
		return err
	}
	if err := send(ctx, a, t, proto.RuntimeCallFunctionOn{
		ObjectID: input, AwaitPromise: true,
		FunctionDeclaration: `function () { return referee.run("keepChooser", [], {input: this}) }`,
	}); err != nil {
		return err
	}
	_, err = runIn[struct{}](ctx, a, frame{t, chooser.FrameID}, step.Selector, "answerChooser", args)
	return err
}

func (a *attempt) openChooser(ctx context.Context, step models.Step, t *tab) (*proto.PageFileChooserOpened, error) {
	a.watch.update(func() { a.watch.chooser = nil })
	if err := send(ctx, a, t, proto.PageSetInterceptFileChooserDialog{Enabled: true}); err != nil {
		return nil, err
	}
	defer t.session.Post(proto.PageSetInterceptFileChooserDialog{})
	if err := a.click(ctx, step, false); err != nil {
		return nil, err
	}
	unopened := blocked(models.CauseUnusable, "%s is no file field, and a click on it opened no file chooser within %s", step.Selector, seconds(step.Timeout()))
	unopened.selector = step.Selector
	waiting, cancel := context.WithTimeoutCause(ctx, step.Timeout(), unopened)
	defer cancel()
	var chooser *proto.PageFileChooserOpened
	err := a.watch.await(waiting, func() bool { chooser = a.watch.chooser; return chooser != nil })
	return chooser, err
}

// chooserInput finds a chooser's field in our world. No selector could: it need not be in the document.
func (a *attempt) chooserInput(ctx context.Context, t *tab, chooser *proto.PageFileChooserOpened) (proto.RuntimeRemoteObjectID, error) {
	ours := locked(a.watch, func() proto.RuntimeExecutionContextID { return t.worlds[world{chooser.FrameID, true}] })
	if ours == 0 {
		return "", errStale
	}
	resolved, err := ask[struct {
		Object struct {
			ID proto.RuntimeRemoteObjectID `json:"objectId"`
		} `json:"object"`
	}](ctx, a, t, proto.DOMResolveNode{BackendNodeID: chooser.BackendNodeID, ExecutionContextID: ours})
	return resolved.Object.ID, err
}
