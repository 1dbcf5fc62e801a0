package dev.settle.executor.content;

import dev.settle.executor.content.ContentAgent.Order;
import dev.settle.host.Causes;
import dev.settle.host.Downloads;
import dev.settle.host.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.api.CheckoutCommand;
import org.eclipse.jgit.api.FetchCommand;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.api.errors.JGitInternalException;
import org.eclipse.jgit.api.errors.TransportException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.util.FileUtils;

/** A shallow checkout of one commit. settle's image has no git program, so JGit does it. */
final class Checkout {
    private static final int SILENCE_SECONDS = 60;

    private final Order order;
    private final Host host;
    private final GitAccess access;

    Checkout(Order order, Host host) throws IOException {
        this.order = order;
        this.host = host;
        this.access = new GitAccess(order, host);
    }

    /** Returns the commit's id. */
    String into(Path folder) throws IOException {
        GitAccess.ignoreConfigFiles();
        FileUtils.delete(folder.toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
        try (Git git = Git.init().setDirectory(folder.toFile()).call()) {
            String wanted = order.commit().isEmpty() ? fetchRef(git) : fetchCommit(git);
            ObjectId commit = git.getRepository().resolve(wanted + "^{commit}");
            if (commit == null) {
                throw new IOException("it has no commit " + wanted);
            }
            write(git, commit, folder);
            return commit.name();
        } catch (GitAPIException | JGitInternalException | IOException e) {
            String cause = Causes.of(e).replace(access.url() + ": ", "");
            throw new IOException("cannot check out " + Downloads.printable(order.url()) + ": " + cause, e);
        }
    }

    private String fetchRef(Git git) throws GitAPIException, IOException {
        Map<String, Ref> refs = git.lsRemote()
                .setRemote(access.url())
                .setTimeout(SILENCE_SECONDS)
                .setTransportConfigCallback(access)
                .callAsMap();
        String name = order.branch().isEmpty() ? Constants.HEAD : order.branch();
        Optional<Ref> found = Stream.of(Constants.R_HEADS + name, Constants.R_TAGS + name, name)
                .flatMap(candidate -> Stream.ofNullable(refs.get(candidate)))
                .findFirst();
        String ref = found.orElseThrow(() -> new IOException("it has no branch or tag " + name))
                .getName();
        String local = "refs/settle/test";
        fetch(git, "+" + ref + ":" + local).setDepth(1).call();
        return local;
    }

    /** A server need not hand out a commit by its id, and cannot by the start of one. */
    private String fetchCommit(Git git) throws GitAPIException {
        if (ObjectId.isId(order.commit())) {
            try {
                fetch(git, order.commit()).setDepth(1).call();
                return order.commit();
            } catch (TransportException e) {
                host.log("the commit cannot be fetched alone; fetching every branch and tag");
            }
        }
        fetch(git, "+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*")
                .call();
        return order.commit();
    }

    private FetchCommand fetch(Git git, String... refSpecs) {
        return git.fetch()
                .setRemote(access.url())
                .setRefSpecs(refSpecs)
                .setTagOpt(TagOpt.NO_TAGS)
                .setTimeout(SILENCE_SECONDS)
                .setTransportConfigCallback(access);
    }

    private void write(Git git, ObjectId commit, Path folder) throws GitAPIException, IOException {
        String path = order.path().replaceAll("^(\\.?/)+|/+$|^\\.$", "");
        CheckoutCommand checkout = git.checkout();
        if (!path.isEmpty() && order.workingDir().isEmpty()) {
            checkout.setStartPoint(commit.name()).addPath(path).call();
        } else {
            checkout.setName(commit.name()).call();
        }
        // An absolute working directory is the image's business.
        for (String needed : List.of(path, order.workingDir().startsWith("/") ? "" : order.workingDir())) {
            if (!Files.exists(folder.resolve(needed))) {
                throw new IOException("commit " + commit.name() + " has no " + needed);
            }
        }
    }
}
