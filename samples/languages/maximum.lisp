;;;; OpenCL from a dynamic language, whose calls are many and tiny: the largest of a vector of
;;;; 64-bit integers, by a tree reduction with barriers, beside (reduce #'max ...).
;;;;
;;;;     manycl run -- sbcl --script maximum.lisp [--size N] [--calls N]

(defpackage #:maximum
  (:use #:common-lisp #:sb-alien))
(in-package #:maximum)

(deftype element () '(signed-byte 64))
(deftype elements () '(simple-array element (*)))
(deftype handle () '(unsigned-byte 64))
(deftype size () '(integer 1 100000000))

;;; The OpenCL calls. Handles are plain addresses.

(eval-when (:compile-toplevel :load-toplevel :execute)
  (load-shared-object "libOpenCL.so.1"))

(define-alien-type handle (unsigned 64))

(defconstant +device-type-all+ #xFFFFFFFF)
(defconstant +mem-read-write+ 1)
(defconstant +mem-read-only+ 4)
(defconstant +mem-use-host-ptr+ 8)

(declaim (ftype (function (string (signed-byte 32)) null) must-succeed))
(defun must-succeed (name status)
  (unless (zerop status)
    (error "~A failed with error ~D (MANYCL_LOG=1 says why)" name status)))

(defmacro foreign (result-type name &rest arguments)
  "Calls a C function. Each argument is a list of its alien type and its value."
  `(alien-funcall (extern-alien ,name (function ,result-type ,@(mapcar #'first arguments)))
                  ,@(mapcar #'second arguments)))

(defmacro call (name &rest arguments)
  "For a function that returns a status."
  `(must-succeed ,name (foreign int ,name ,@arguments)))

(defmacro create (name &rest arguments)
  "For a function that returns a handle, and a status through its last argument."
  (let ((status (gensym "STATUS")))
    `(with-alien ((,status int))
       (prog1 (foreign handle ,name ,@arguments ((* int) (addr ,status)))
         (must-succeed ,name ,status)))))

(defmacro enqueue (name &rest arguments)
  "For a command with no wait list and no event."
  `(call ,name ,@arguments (unsigned-int 0) (handle 0) (handle 0)))

(defmacro set-argument (kernel index type value)
  (let ((cell (gensym "CELL")))
    `(with-alien ((,cell ,type ,value))
       (call "clSetKernelArg" (handle ,kernel) (unsigned-int ,index)
             (size-t (alien-size ,type :bytes)) ((* ,type) (addr ,cell))))))

;;; The reduction

(defconstant +element-size+ 8)
(defconstant +group-size+ 64)
(defconstant +most-groups+ 64)
(defconstant +values-per-group+ 32768 "Fewer do not repay a second launch.")

(defstruct session
  (context 0 :type handle :read-only t)
  (queue 0 :type handle :read-only t)
  (results 0 :type handle :read-only t)) ; a buffer with an element for each work-group

(declaim (ftype (function () handle) first-device))
(defun first-device ()
  (with-alien ((platform handle) (device handle))
    (call "clGetPlatformIDs" (unsigned-int 1) ((* handle) (addr platform)) (handle 0))
    (call "clGetDeviceIDs" (handle platform) ((unsigned 64) +device-type-all+) (unsigned-int 1)
          ((* handle) (addr device)) (handle 0))
    device))

(declaim (ftype (function () session) open-session))
(defun open-session ()
  (with-alien ((device handle (first-device)))
    (let ((context (create "clCreateContext" (handle 0) (unsigned-int 1) ((* handle) (addr device))
                           (handle 0) (handle 0))))
      (make-session
       :context context
       :queue (create "clCreateCommandQueue" (handle context) (handle device) ((unsigned 64) 0))
       :results (create "clCreateBuffer" (handle context) ((unsigned 64) +mem-read-write+)
                        (size-t (* +most-groups+ +element-size+)) (handle 0))))))

(declaim (ftype (function (session) null) close-session))
(defun close-session (session)
  (call "clReleaseMemObject" (handle (session-results session)))
  (call "clReleaseCommandQueue" (handle (session-queue session)))
  (call "clReleaseContext" (handle (session-context session))))

(declaim (ftype (function (session string) handle) build-kernel))
(defun build-kernel (session source)
  (with-alien ((text (* char) (make-alien-string source)))
    (let ((program (create "clCreateProgramWithSource" (handle (session-context session))
                           (unsigned-int 1) ((* (* char)) (addr text)) (handle 0))))
      (free-alien text)
      (call "clBuildProgram" (handle program) (unsigned-int 0) (handle 0) (c-string "") (handle 0)
            (handle 0))
      (prog1 (create "clCreateKernel" (handle program) (c-string "maximum"))
        (call "clReleaseProgram" (handle program))))))

(declaim (ftype (function (session handle handle size size) null) enqueue-reduction))
(defun enqueue-reduction (session kernel buffer count groups)
  (set-argument kernel 0 handle buffer)
  (set-argument kernel 1 (unsigned 32) count)
  (set-argument kernel 2 handle (session-results session))
  (call "clSetKernelArg" (handle kernel) (unsigned-int 3) (size-t (* +group-size+ +element-size+))
        (handle 0))
  (with-alien ((global-size size-t (* groups +group-size+)) (local-size size-t +group-size+))
    (enqueue "clEnqueueNDRangeKernel" (handle (session-queue session)) (handle kernel) (unsigned-int 1)
             (handle 0) ((* size-t) (addr global-size)) ((* size-t) (addr local-size)))))

(declaim (ftype (function (session) element) read-result))
(defun read-result (session)
  (with-alien ((result (signed 64)))
    (enqueue "clEnqueueReadBuffer" (handle (session-queue session))
             (handle (session-results session)) (unsigned-int 1) (size-t 0) (size-t +element-size+)
             ((* (signed 64)) (addr result)))
    result))

(declaim (ftype (function (session handle elements) element) device-maximum))
(defun device-maximum (session kernel vector)
  "Keeps nothing of VECTOR between calls: the collector may move it, and the program change it."
  (sb-sys:with-pinned-objects (vector)
    (let ((groups (min (ceiling (length vector) +values-per-group+) +most-groups+))
          (buffer (create "clCreateBuffer" (handle (session-context session))
                          ((unsigned 64) (logior +mem-read-only+ +mem-use-host-ptr+))
                          (size-t (* (length vector) +element-size+))
                          (system-area-pointer (sb-sys:vector-sap vector)))))
      (enqueue-reduction session kernel buffer (length vector) groups)
      (when (> groups 1)
        (enqueue-reduction session kernel (session-results session) groups 1))
      (prog1 (read-result session)
        (call "clReleaseMemObject" (handle buffer))))))

(declaim (ftype (function (session string elements) element) rebuilt-maximum))
(defun rebuilt-maximum (session source vector)
  (let ((kernel (build-kernel session source)))
    (prog1 (device-maximum session kernel vector)
      (call "clReleaseKernel" (handle kernel)))))

;;; The rivals

(declaim (ftype (function (elements) element) built-in-maximum loop-maximum))
(defun built-in-maximum (vector)
  (declare (optimize speed) (sb-ext:muffle-conditions sb-ext:compiler-note))
  (reduce #'max vector))

(defun loop-maximum (vector)
  (declare (optimize speed) (sb-ext:muffle-conditions sb-ext:compiler-note))
  (let ((largest (aref vector 0)))
    (declare (type element largest))
    (loop for value across vector
          do (setf largest (max largest value)))
    largest))

;;; Checking and measuring

(declaim (type fixnum *mismatches*))
(defvar *mismatches* 0)

(declaim (ftype (function (size integer integer) elements) random-elements))
(defun random-elements (count low high)
  (map-into (make-array count :element-type 'element)
            (lambda () (+ low (random (- high low))))))

(declaim (ftype (function (session handle) null) check-awkward-vectors))
(defun check-awkward-vectors (session kernel)
  "Lengths that fill no work-group or need several, with negative values and with all 64 bits."
  (dolist (count '(1 63 65 100003))
    (dolist (high (list 0 (expt 2 63)))
      (let ((vector (random-elements count (- (expt 2 63)) high)))
        (unless (= (device-maximum session kernel vector) (built-in-maximum vector))
          (incf *mismatches*))))))

(declaim (ftype (function () double-float) milliseconds))
(defun milliseconds ()
  "GET-INTERNAL-REAL-TIME moves in steps of several milliseconds."
  (multiple-value-bind (seconds microseconds) (sb-ext:get-time-of-day)
    (+ (* seconds 1d3) (/ microseconds 1d3))))

(declaim (ftype (function (size element (function () element)) double-float) time-calls))
(defun time-calls (calls expected function)
  (let ((start (milliseconds)))
    (loop repeat calls
          unless (= (funcall function) expected)
            do (incf *mismatches*))
    (max (- (milliseconds) start) 1d-3)))

(declaim (ftype (function (session string elements size) null) compare))
(defun compare (session source vector calls)
  (let* ((expected (built-in-maximum vector))
         (built-in (time-calls calls expected (lambda () (built-in-maximum vector))))
         (kernel nil))
    (flet ((show (name time)
             (format t "  ~44A~9,2F ms~8,2F times as fast~%" name time (/ built-in time)))
           (measure (function)
             (time-calls calls expected function)))
      (format t "~D calls on ~D values, measured:~%" calls (length vector))
      (show "(reduce #'max ...)" built-in)
      (show "OpenCL, with its build and first launch"
            (measure (lambda ()
                       (unless kernel
                         (setf kernel (build-kernel session source)))
                       (device-maximum session kernel vector))))
      (show "OpenCL, rebuilt on every call"
            (measure (lambda () (rebuilt-maximum session source vector))))
      ;; A platform may remember the builds of a text that it has seen.
      (show "OpenCL, rebuilt from new text on every call"
            (measure (lambda ()
                       (rebuilt-maximum session (format nil "~A// ~A" source (gensym)) vector))))
      (show "a Lisp loop with declared types" (measure (lambda () (loop-maximum vector)))))
    (check-awkward-vectors session kernel)
    (call "clReleaseKernel" (handle kernel))))

;;; The program

(declaim (ftype (function () (values size size &optional)) read-options))
(defun read-options ()
  (let ((size 30000) (calls 100))
    (loop for (name text) on (rest sb-ext:*posix-argv*) by #'cddr
          for value = (and text (ignore-errors (parse-integer text)))
          do (cond ((and (string= name "--size") (typep value 'size)) (setf size value))
                   ((and (string= name "--calls") (typep value 'size)) (setf calls value))
                   (t (format t "Usage: sbcl --script maximum.lisp [--size N] [--calls N]~%~
                                 N is from 1 to 100000000; the defaults are 30000 and 100.~%")
                      (sb-ext:exit :code (if (string= name "--help") 0 2)))))
    (values size calls)))

(declaim (ftype (function (pathname) string) file-text))
(defun file-text (path)
  (with-open-file (stream path)
    (let ((text (make-string (file-length stream))))
      (subseq text 0 (read-sequence text stream)))))

(declaim (ftype (function (pathname) (integer 0 1)) main))
(defun main (source-path)
  (multiple-value-bind (size calls) (read-options)
    ;; C libraries expect floating-point exceptions to be masked.
    (sb-int:with-float-traps-masked (:overflow :invalid :divide-by-zero)
      (let ((session (open-session)))
        ;; The timed values are fixnums, since larger ones would make REDUCE allocate.
        (compare session (file-text source-path)
                 (random-elements size most-negative-fixnum most-positive-fixnum) calls)
        (close-session session))))
  (if (zerop *mismatches*)
      (format t "PASSED: the results match Lisp's~%")
      (format t "FAILED: ~D results differ from Lisp's~%" *mismatches*))
  (min *mismatches* 1))

(sb-ext:exit :code (handler-case (main (make-pathname :type "cl" :defaults *load-truename*))
                     (error (condition)
                       (format *error-output* "~A~%" condition)
                       1)))
