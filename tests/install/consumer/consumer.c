/* A program from outside the project: it runs one kernel, and makes one extension call. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_ext_manycl.h>

#include <stdio.h>

int main(void) {
    const char *source = "kernel void answer(global int *p) { *p *= 7; }";
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_uint pe_count = 0;
    cl_int value = 6;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL);
    clSetDevicePECountMANYCL(device, 3);
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof pe_count, &pe_count, NULL);

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    printf("%d on %u PEs\n", value, pe_count);

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    return clReleaseContext(context) != CL_SUCCESS;
}
