"""An output is whole or untouched, wherever it goes."""

import os
import resource
import shutil
import stat

import command_kit

import kit

NOBODY = 65534


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))


class Outputs(command_kit.TestCase):
    def test_replaces_its_input_and_keeps_the_permissions(self):
        wanted = self.output_of("-O", self.plain)
        self.plain.chmod(0o640)
        before = self.files()
        kit.succeeded(kit.spvmend("-O", self.plain, "-o", self.plain))
        self.assertEqual(self.files(), {**before, self.plain: wanted})
        self.assertEqual(stat.S_IMODE(self.plain.stat().st_mode), 0o640)

    def test_a_full_disk_harms_nothing(self):
        for output in ("plain.spv", "new.spv"):
            self.assert_refused("cannot-write", "plain.spv", "-o", output, preexec_fn=fill_the_disk)

    def test_a_missing_folder_and_a_folder(self):
        self.assert_refused("cannot-write", self.plain, "-o", "absent/out.spv")
        self.assert_refused("cannot-write", self.plain, "-o", ".")

    def test_neither_file_is_written_if_one_cannot_be(self):
        self.assert_refused("cannot-write", self.plain, "-o", "a", "--heap-report=absent/b")
        self.assert_refused("cannot-write", self.plain, "-o", "absent/a", "--heap-report=b")

    @kit.for_each(["folder", "file"])
    def test_respects_a_read_only(self, what):
        # Permissions do not bind root, so root runs a copy of the program as another user.
        program = shutil.copy(kit.SPVMEND, self.scratch)
        self.write("out.spv", b"earlier").chmod(0o444 if what == "file" else 0o666)
        self.scratch.chmod(0o777 if what == "file" else 0o555)
        user = NOBODY if os.geteuid() == 0 else None
        result = kit.run(program, "--skip-validation", self.plain, "-o", self.out, user=user)
        self.assertRegex(result.stderr, r"Permission denied \[cannot-write\]")
        self.assertEqual((result.returncode, self.out.read_bytes()), (1, b"earlier"))

    def test_a_closed_pipe_is_an_error_not_a_signal(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.assert_refused("cannot-write", self.plain, "-o", "-", stdout=writer)
        self.assert_refused("cannot-write", "--help", stdout=writer)
        os.close(writer)

    def test_writes_to_the_null_device(self):
        kit.succeeded(kit.spvmend(self.plain, "-o", os.devnull, f"--heap-report={os.devnull}"))
        self.assertTrue(stat.S_ISCHR(os.stat(os.devnull).st_mode))

    def test_writes_into_a_named_pipe(self):
        os.mkfifo(self.out)
        reader = os.open(self.out, os.O_RDONLY | os.O_NONBLOCK)
        kit.succeeded(kit.spvmend(self.plain, "-o", self.out))
        self.assertEqual(os.read(reader, 65536), self.plain.read_bytes())
        os.close(reader)

    def test_standard_output_by_name_appends(self):
        with self.write("out.spv", b"earlier").open("ab") as stream:
            kit.succeeded(kit.spvmend(self.plain, "-o", "/dev/stdout", stdout=stream))
        self.assertEqual(self.out.read_bytes(), b"earlier" + self.plain.read_bytes())

    @kit.for_each(["existing", "dangling"])
    def test_writes_through_links(self, kind):
        target = self.write("deep/target.spv", b"earlier")
        (self.scratch / "deep/hop").symlink_to("target.spv")
        self.out.symlink_to("deep/hop")
        if kind == "dangling":
            target.unlink()
        kit.succeeded(kit.spvmend(self.plain, "-o", self.out))
        self.assertTrue(self.out.is_symlink())
        self.assertEqual(target.read_bytes(), self.plain.read_bytes())

    def test_a_loop_of_links(self):
        self.out.symlink_to("out.spv")
        self.assert_refused("cannot-write", self.plain, "-o", self.out)

    def test_takes_the_longest_file_name(self):
        output = self.scratch / ("n" * 255)
        kit.succeeded(kit.spvmend(self.plain, "-o", output))
        self.assertEqual(output.read_bytes(), self.plain.read_bytes())
