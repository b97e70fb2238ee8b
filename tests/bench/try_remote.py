"""annals-bench remote, against an sshd and a moto server that it starts on loopback."""

import getpass
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

BENCH = sys.argv.pop(1)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Remote(unittest.TestCase):
    def serve(self, port, *command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        server = subprocess.Popen(command, env=self.environment, **quiet)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.1)
        self.fail(f"{command[0]} did not start")

    def setUp(self):
        self.home = home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        ssh_port, self.moto_port = free_port(), free_port()
        self.environment = {
            "HOME": str(home),
            "PATH": os.environ["PATH"],
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.moto_port}",
        }
        for key in ("host_key", "user_key"):
            keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / key]
            subprocess.run(keygen, check=True)
        (home / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{ssh_port}\nHostKey {home}/host_key\nPidFile none\n"
            f"AuthorizedKeysFile {home}/user_key.pub\nStrictModes no\nPermitUserRC no\n"
            f"SetEnv HOME={home} PATH={os.environ['PATH']}\n"
        )
        # Whatever address moto invents, ssh goes to loopback.
        (home / "ssh_config").write_text(
            f"HostName 127.0.0.1\nPort {ssh_port}\nIdentityFile {home}/user_key\n"
            f"UserKnownHostsFile {home}/known_hosts\nStrictHostKeyChecking accept-new\n"
        )
        self.serve(ssh_port, "/usr/sbin/sshd", "-D", "-f", home / "sshd_config")

    def start(self, *flags):
        command = [BENCH, "remote", "profile", "--samples", "1", "--out", "out"]
        return subprocess.Popen(
            [*command, "--ssh-config", "ssh_config", *flags],
            cwd=self.home,
            env=self.environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )

    def finish(self, run, status):
        messages = run.communicate()[1]
        self.assertEqual(run.returncode, status, messages)
        return messages

    def report(self):
        return json.loads(next(self.home.glob("out/*/report.json")).read_text())

    def ec2(self, command, query):
        words = ["aws", "ec2", command, "--query", query]
        return json.loads(subprocess.check_output(words, env=self.environment))

    def test_a_receipt_comes_back(self):
        self.finish(self.start("--host", "there", "--program", BENCH), 0)
        self.assertEqual(self.report()["lane"], "profile")

    def test_a_missing_engine_fails_and_the_files_are_kept(self):
        run = self.start("--host", "there", "--program", BENCH, "--engines", "neo4j")
        self.assertIn('"neo4j" is not in the report', self.finish(run, 1))
        self.assertEqual(self.report()["lane"], "profile")

    @unittest.skipUnless(os.environ.get("WITH_BUILD"), "WITH_BUILD=1 takes minutes")
    def test_the_source_is_sent_and_built(self):
        self.finish(self.start("--host", "there", "--engines", "annals,ripgrep"), 0)
        self.assertEqual(len(self.report()["build"]["commit"]), 40)

    def test_an_instance_always_ends(self):
        port = self.moto_port
        self.serve(port, "moto_server", "--host", "127.0.0.1", "--port", str(port))
        flags = ["--ec2", "--allow", "192.0.2.1/32", "--user", getpass.getuser()]
        flags += ["--image", self.ec2("describe-images", "Images[0].ImageId")]
        self.finish(self.start(*flags, "--program", BENCH), 0)
        self.finish(self.start(*flags, "--program", "false", "--scale", "full"), 1)
        interrupted = self.start(*flags, "--program", BENCH, "--factor", "10")
        self.assertIn("Started", interrupted.stderr.readline())
        interrupted.send_signal(signal.SIGINT)
        self.finish(interrupted, 1)

        query = "Reservations[].Instances[].[InstanceType, State.Name]"
        self.assertCountEqual(
            self.ec2("describe-instances", query),
            [[f"m6i.{size}", "terminated"] for size in ("large", "2xlarge", "4xlarge")],
        )
        self.assertEqual(self.ec2("describe-key-pairs", "KeyPairs"), [])
        groups = self.ec2("describe-security-groups", "SecurityGroups[].GroupName")
        self.assertEqual(groups, ["default"])


unittest.main()
