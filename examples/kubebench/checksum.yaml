# Three tasks in BusyBox. It needs no agent image, no volume claim and no rights.
apiVersion: kubeflow.org/v1alpha2
kind: KubebenchJob
metadata:
  name: checksum
spec:
  arguments:
    parameters:
      - {name: tool, value: md5sum}
      - {name: megabytes, value: "64"}
  metrics:
    - {name: mb_per_second, unit: MB/s, better: higher, tolerance: 25%}
    - {name: gzip_seconds, task: compress, pattern: 'real ([0-9.]+)', unit: s, better: lower, tolerance: 25%}
  tasks:
    # An output, which the next two tasks read.
    - name: size
      container:
        image: busybox:1.37
        command: [sh, -c, 'echo $(( $0 * 1024 * 1024 )) >/tmp/bytes', "{{workflow.parameters.megabytes}}"]
      outputs:
        parameters:
          - {name: bytes, globalName: bytes, valueFrom: {path: /tmp/bytes}}

    # Numbers from result.json.
    - name: hash
      dependencies: [size]
      container:
        image: busybox:1.37
        env:
          - {name: TOOL, value: "{{workflow.parameters.tool}}"}
          - {name: BYTES, value: "{{workflow.outputs.parameters.bytes}}"}
        command: [sh, -ec]
        args:
          - |
            head -c "$BYTES" /dev/zero >/tmp/data
            time -p -o /tmp/took "$TOOL" /tmp/data
            awk -v bytes="$BYTES" '/^real/ { printf "{\"mb_per_second\": %.1f}\n", bytes / 1e6 / ($2 > 0 ? $2 : 0.01) }' \
              /tmp/took >"$KUBEBENCH_EXP_RESULT_PATH/result.json"

    # A number from the log.
    - name: compress
      dependencies: [hash]
      container:
        image: busybox:1.37
        command: [sh, -ec, 'head -c "$0" /dev/zero >/tmp/data; time -p gzip /tmp/data', "{{workflow.outputs.parameters.bytes}}"]
